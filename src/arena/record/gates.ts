import type { Check } from './verdict.ts';

/** The checks that make a trial a defeat. */
export const listFailedGates = (checks: readonly Check[]): Check[] =>
  checks.filter(({ gate, status }) => gate && status === 'fail');
