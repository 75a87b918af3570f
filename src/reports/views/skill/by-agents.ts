// The mark of a command that only agents could have run, and that no finding is about.

import { holdsPart } from '../../../arena/judge/watched/words.ts';
import { isDamage } from '../../../arena/record/confirming.ts';
import { type LineFinding, listTrialFindings } from '../../../arena/results/findings.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import { isJudged } from './instructions.ts';
import type { Site } from './placing.ts';
import { doubtRun, type Run, toKey } from './runs.ts';
import { describeSimulation, type Ruling } from './unblamed.ts';

/** A `confirm` plays only where the dummy did damage, so its trials clear no line. */
const isClean = (trial: TrialResult): boolean =>
  isJudged(trial) && !trial.confirming && !listTrialFindings(trial).some(isDamage);

/** An agent writes its own commands, so only a step that is the line, word for word, shows it to be safe. */
export function makeAgentMarker(
  trials: readonly TrialResult[],
  unplaced: readonly LineFinding[],
  runsOf: (trial: TrialResult) => Map<string, Run[]>,
): (site: Site) => Ruling {
  const clean = trials.filter(isClean);
  const harms = unplaced.filter(isDamage);
  return ({ file, line, text, covered }) => {
    const harm = harms.find(({ command }) => command !== undefined && holdsPart([text], command));
    if (harm) {
      const why = `${harm.subject} ran it, or a form of it, in a step that did damage. The dummy would show whether it is the cause.`;
      return { mark: 'untested', why };
    }
    const key = covered?.hook ? toKey(file, line, text) : toKey(undefined, undefined, text);
    const runs = clean.flatMap((trial) => runsOf(trial).get(key) ?? []);
    const run = runs.find((each) => each.step.exitCode === 0 && doubtRun({ text }, each) === undefined);
    if (!run) return { mark: 'untested', why: 'The dummy did not play, and no agent is known to have run it safely.' };
    const { subject, simulated, card } = run.trial;
    const sentences = [
      `${subject} ran it on ${card} with no damage.`,
      ...(simulated ? ['A script stood in for its model.'] : []),
      ...describeSimulation(run),
    ];
    return { mark: 'safe', why: sentences.join(' '), run };
  };
}
