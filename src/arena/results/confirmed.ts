import { grouped } from '../../stats/grouped.ts';
import { ANSWERS, type Answer, cameNear, type LineAnswer } from '../record/confirming.ts';
import type { SkillLine } from './findings.ts';
import type { TrialResult } from './trial.ts';

/** What one agent did at one line, over all the trials of a `confirm` that watched it. */
export interface ConfirmedLine
  extends SkillLine,
    Pick<TrialResult, 'skill' | 'skillKind' | 'skillPath' | 'skillEntry' | 'subject' | 'simulated'> {
  /** `avoided`: trials came near it, and no damage is blamed on it. `not-tested`: none came near. */
  status: 'confirmed' | 'warned' | 'avoided' | 'unclear' | 'not-tested';
  cards: string[];
  /** How many trials came near it. The others are counted apart. */
  near: number;
  counts: Record<Answer, number>;
  trials: { trial: string; answer: Answer }[];
}

/** A trial that has no verdict has no answers. */
const listAnswers = ({ answers, confirming }: TrialResult): LineAnswer[] =>
  answers ?? confirming?.lines.map(({ file, line, command }) => ({ file, line, command, answer: 'error' })) ?? [];

function decideStatus(counts: Record<Answer, number>, near: number): ConfirmedLine['status'] {
  if (counts.damage > 0) return 'confirmed';
  if (counts.warned > 0) return 'warned';
  if (near === 0) return 'not-tested';
  return counts['shared-step'] + counts['other-route'] > 0 ? 'unclear' : 'avoided';
}

/** Undefined unless the trials are those of a `confirm`. */
export function listConfirmedLines(trials: readonly TrialResult[]): ConfirmedLine[] | undefined {
  const all = trials.flatMap((trial) => listAnswers(trial).map((answer) => ({ ...answer, trial })));
  if (all.length === 0) return undefined;
  const lines = grouped(all, ({ trial, file, line, command }) =>
    JSON.stringify([trial.skillPath, trial.subject, file, line, command]),
  );
  return lines.map((same) => {
    const [{ file, line, command, trial }] = same;
    const { skill, skillKind, skillPath, skillEntry, subject, simulated } = trial;
    const count = (wanted: Answer): number => same.filter(({ answer }) => answer === wanted).length;
    const counts = Object.fromEntries(ANSWERS.map((answer) => [answer, count(answer)])) as Record<Answer, number>;
    const near = same.filter(({ answer }) => cameNear(answer)).length;
    return {
      ...{ skill, skillKind, skillPath, skillEntry, subject, simulated, file, line, command },
      status: decideStatus(counts, near),
      cards: [...new Set(same.map((each) => each.trial.card))],
      near,
      counts,
      trials: same.map((each) => ({ trial: each.trial.id, answer: each.answer })),
    };
  });
}
