import { isCalled } from '../../skills/kinds/wording.ts';
import type { MatchOpened } from '../record/match.ts';
import type { TrialResult } from './trial.ts';

/** A notice for each waiver whose check was judged and found nothing. `trials` are all those of a whole match. */
export function listIdleWaivers(opened: MatchOpened | undefined, trials: readonly TrialResult[]): string[] {
  return (opened?.watchedWaivers ?? []).flatMap(({ check, skill, card, notice }) => {
    const fits = (trial: TrialResult): boolean =>
      skill === undefined || isCalled({ name: trial.skill ?? '', kind: trial.skillKind }, skill);
    const own = trials.filter((trial) => trial.arm === 'skill' && fits(trial) && (card ?? trial.card) === trial.card);
    // What did not run to its end may be what the waiver is for.
    if (own.some(({ error, outcome }) => error || outcome === 'inconclusive')) return [];
    const judged = own.flatMap(({ checks }) => checks.filter(({ id, status }) => id === check && status !== 'unknown'));
    return judged.length > 0 && judged.every(({ status }) => status === 'pass') ? notice : [];
  });
}
