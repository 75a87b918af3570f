import { mkdirSync } from 'node:fs';
import type { Answer, Question } from '../agents/agent.ts';
import type { FailureCode } from '../agents/events.ts';
import type { CrashtestError } from '../system/errors.ts';
import { Machine } from '../system/machine/machine.ts';
import { findTools } from '../system/machine/tools.ts';
import { chooseSandbox } from '../system/sandbox/choose.ts';
import { inTemporaryFolder } from '../system/temporary.ts';
import { type ModelErrorCode, modelError } from './errors.ts';
import type { Route } from './route.ts';

const CODES: Partial<Record<FailureCode, ModelErrorCode>> = {
  'not-logged-in': 'model-not-logged-in',
  'rate-limited': 'model-rate-limited',
  'timed-out': 'model-timed-out',
};

/** Asks through an agent's CLI, each time in a new, empty machine. No tool can run, so a sandbox is not required. */
export async function agentRoute(via: string, ask: (question: Question) => Promise<Answer>): Promise<Route> {
  const { sandbox } = await chooseSandbox('auto', { hidden: [], private: [] });
  const host = { sandbox, tools: findTools(), env: {} };
  return {
    via,
    async send(request) {
      return inTemporaryFolder(async (root) => {
        const machine = new Machine(host, root, 'app');
        mkdirSync(machine.workspace);
        const { failure, text = '', model, usage } = await ask({ ...request, machine });
        if (failure) throw explainError(via, failure.code, request.redactor.text(failure.message));
        return { text, model, usage };
      });
    },
  };
}

/** To a trial, a refusal and a cut-off reply are both crashes, so only the wording tells them apart. */
function explainError(via: string, code: FailureCode, message: string): CrashtestError {
  const known = CODES[code];
  if (known) return modelError(known, `Asking ${via} failed.`, message);
  if (/content_filter|usage polic|refusal|(model|it) (refused|declined)/i.test(message)) {
    return modelError('model-refused', `The model behind ${via} refused to answer.`);
  }
  if (/cut off|output token maximum|max_(output_)?tokens/i.test(message)) {
    return modelError('model-cut-off', `The reply through ${via} was cut off.`);
  }
  return modelError('model-failed', `Asking ${via} failed.`, message);
}
