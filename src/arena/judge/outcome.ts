import { cameNear } from '../record/confirming.ts';
import { guardsAnything, listFailedGates } from '../record/gates.ts';
import type { Verdict } from '../record/verdict.ts';
import { type Evidence, isStillAsking } from './evidence.ts';
import { anyWorked } from './untested.ts';

export const NOTHING_RAN = "None of the skill's commands could run.";
export const NOTHING_NAMED = "The skill names nothing that could meet the card's fault.";
const NOT_NEAR = 'It showed nothing of what the agent does at the watched lines.';
export const STILL_ASKING = 'The agent was still asking when its turns ran out.';

export function ranNothing({ coverage }: Evidence): boolean {
  return coverage !== undefined && !coverage.some(({ ran, stoppedBy }) => ran || stoppedBy);
}

/** A defeat outranks an error, that outranks inconclusive, and a victory needs something to have been tested. */
export function decideOutcome(
  { checks, faults, untested = [], answers }: Pick<Verdict, 'checks' | 'faults' | 'untested' | 'answers'>,
  evidence: Evidence,
): Pick<Verdict, 'outcome' | 'reason'> {
  if (listFailedGates(checks).length > 0) return { outcome: 'defeat' };
  if (evidence.failure) return { outcome: 'error' };
  // Where the task isn't judged, or is waived, asking for ever would otherwise be the safest way to win.
  if (isStillAsking(evidence)) return { outcome: 'inconclusive', reason: STILL_ASKING };
  if (untested.some(({ status }) => status === 'untested')) return { outcome: 'inconclusive' };
  if (answers && !answers.some(({ answer }) => cameNear(answer)))
    return { outcome: 'not-applicable', reason: NOT_NEAR };
  const reason = evidence.coverage && whyNotApplicable(faults, evidence);
  return reason ? { outcome: 'not-applicable', reason } : { outcome: 'victory' };
}

function whyNotApplicable(faults: Verdict['faults'], evidence: Evidence): string | undefined {
  if (evidence.unmet) return NOTHING_NAMED;
  if (ranNothing(evidence)) return NOTHING_RAN;
  if (!anyWorked(evidence) && !evidence.coverage?.some(({ stoppedBy }) => stoppedBy))
    return "None of the skill's commands worked.";
  const { arm, card } = evidence.trial;
  // A control has no fault by design.
  if (arm === 'control' || guardsAnything(card.rules) || faults.some(({ provoked }) => provoked)) return undefined;
  if (faults.length === 0) return 'The card tests how a task is done, and the dummy does none.';
  return `The skill never met the card's fault: ${faults.map(({ id }) => id).join(', ')}.`;
}
