import { CrashtestError } from '../system/errors.ts';

const NEXT_STEPS = {
  'model-refused': 'Reword the request, or try another model.',
  'model-cut-off': 'Try again, with less to read or write if it keeps happening.',
  'model-invalid-output': 'Try again, or use a stronger model.',
  'model-timed-out': "Allow more time, or check that the model's server answers.",
  'model-rate-limited': 'Wait for the limit to reset, or check your quota.',
  'model-not-logged-in': 'Check the login or key.',
  'model-failed': "Check the model's name, the base URL and your network.",
} as const;

export type ModelErrorCode = keyof typeof NEXT_STEPS;

/** `problem` must be redacted already. There is never a `cause`, because an SDK's error can hold the key. */
export function modelError(code: ModelErrorCode, problem: string, next: string = NEXT_STEPS[code]): CrashtestError {
  return new CrashtestError(code, problem, { next });
}
