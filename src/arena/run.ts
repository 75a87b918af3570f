import { playMatch } from './match/match.ts';
import type { MatchOptions } from './match/options.ts';
import { type Planner, planMatch } from './match/plan.ts';
import type { MatchResult } from './results/match.ts';

/** Plans a match on cards, on the skills' own evals, or on the findings of the dummy's match. */
export const planRun: Planner = async (options, given) => {
  if (options.confirms !== undefined) {
    return (await import('./confirm/plan.ts')).planConfirm(options, given ?? {}, planRun);
  }
  const evals = options.evals ? await import('./evals/list-trials.ts') : undefined;
  return planMatch(options, { ...given, listTrials: evals?.listEvalTrials, onlySkills: evals && '--evals' });
};

/** Puts skills through cards, stores the evidence and gives the verdicts. Throws a `CrashtestError` on bad input. */
export async function runMatch(options: MatchOptions): Promise<MatchResult> {
  return playMatch(await planRun(options));
}
