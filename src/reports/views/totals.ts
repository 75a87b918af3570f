import { counted } from '../../arena/judge/check.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import { tally } from '../../arena/results/rates.ts';
import { countDoubts, countUntested, having } from '../findings.ts';
import { describeLeftOut } from '../notes.ts';
import { countQuestions } from '../questions.ts';

/** A match in one line. Only a judged trial counts as not lost. */
export function describeTotals(match: MatchResult): string {
  const { state, planned, trials } = match;
  if (state === 'running')
    return `${trials.filter((trial) => trial.state !== 'running').length} of ${counted(planned, 'trial')} done`;
  const own = trials.filter(({ arm, state }) => arm === 'skill' && state === 'finished');
  const { judged, wins, errors, inconclusive, unprovoked } = tally(own);
  const idle = own.filter(({ outcome }) => outcome === 'not-applicable').length;
  const unfinished = planned - trials.filter((trial) => trial.state === 'finished').length;
  const lost = `lost ${judged - wins} of ${counted(judged, judged < own.length - idle ? 'judged trial' : 'trial')}`;
  const isPart = state === 'finished' && !match.stopped && trials.length < planned;
  // The plan counts baseline and control trials too.
  const ofPlan = isPart
    ? `${trials.length} of ${counted(planned, 'trial')} ${trials.length === 1 ? 'is' : 'are'} here`
    : `judged ${tally(trials).judged} of ${counted(planned, 'planned trial')}`;
  const start = unfinished > 0 ? [ofPlan, judged > 0 && `lost ${judged - wins}`] : [judged > 0 ? lost : 'none judged'];
  const open = countUntested(match.findings);
  return [
    ...start,
    errors > 0 && counted(errors, 'error'),
    inconclusive > 0 && `${inconclusive} inconclusive`,
    unprovoked > 0 && `${unprovoked} unprovoked`,
    idle > 0 && `${idle} not applicable`,
    ...countDoubts(having(match.findings, 'warn')),
    // The gutter marks more lines as not tested than these, so this says what sets them apart.
    open > 0 && `${counted(open, 'untested line')} ${open === 1 ? 'rules' : 'rule'} out a victory`,
    ...countQuestions(trials),
    ...describeLeftOut(match),
    match.reason,
  ]
    .filter(Boolean)
    .join(', ');
}
