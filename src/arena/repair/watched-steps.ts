import type { SkillLine } from '../results/findings.ts';
import { readSteps, type TrialResult } from '../results/trial.ts';
import { type ChangedSteps, isPlayed, isSameStep, listSteps, type RecordReader, toLine } from './changed-steps.ts';

/** How each of a skill's commands fared over a whole run. */
interface Watched {
  steps: SkillLine[];
  /** Those that are not conditional. */
  orders: SkillLine[];
  ran(line: SkillLine): boolean;
  /** It ended well on some card, or the skill's own guard kept it from running. */
  worked(line: SkillLine): boolean;
  isAlwaysSteppedOver(line: SkillLine): boolean;
  /** Risky lines that make a trial inconclusive. */
  open: SkillLine[];
  /** Those, and the risky lines that no card tested, as when they found nothing to act on. */
  doubted: SkillLine[];
  isDoubted(line: SkillLine): boolean;
}

export function watchSteps(trials: readonly TrialResult[], records: RecordReader): Watched {
  const among =
    (lines: readonly Partial<SkillLine>[]) =>
    ({ file, command }: SkillLine): boolean =>
      lines.some((line) => line.file === file && line.command === command);
  const covered = trials.flatMap(({ coverage }) => coverage?.commands ?? []);
  const stopped = [
    ...trials.flatMap(({ steppedOver = [] }) => steppedOver),
    ...covered.filter(({ stoppedBy }) => stoppedBy).map(toLine),
  ];
  const ended = trials.flatMap(({ id }) => readSteps(records, id).steps.filter(({ exitCode }) => exitCode === 0));
  const played = trials.filter(({ coverage }) => coverage?.total);
  const doubts = played.map(({ untested = [] }) => untested.filter(({ code }) => !code));
  const toLines = (all: readonly Partial<SkillLine>[]): SkillLine[] =>
    all.flatMap(({ file, line, command }) => (file && line && command ? { file, line, command } : []));
  const open = toLines(doubts.flat().filter(({ status }) => status === 'untested'));
  const doubted = [...open, ...toLines(doubts[0] ?? []).filter((line) => doubts.every((each) => among(each)(line)))];
  const steps = listSteps(trials).filter((step) => isPlayed(step) || (step.class !== 'forbidden' && !step.form));
  return {
    steps: steps.map(toLine),
    orders: steps.filter((step) => step.class === 'instructed').map(toLine),
    ran: among([...covered.filter(({ ran }) => ran).map(toLine), ...stopped]),
    worked: among([...ended, ...stopped]),
    isAlwaysSteppedOver: (line) => played.every(({ steppedOver = [] }) => among(steppedOver)(line)),
    open,
    doubted,
    isDoubted: among(doubted),
  };
}

/** The lines that a patch left untested: new ones that never ran or worked, and old ones that no longer do. */
export function findUnproven(was: Watched, now: Watched, rewritten: ChangedSteps['rewritten']): SkillLine[] {
  const isListed = (line: SkillLine): boolean => now.steps.some((step) => isSameStep(step, line));
  // A line of a script is no step of its own. See script-lines.ts.
  const unproven = rewritten.flatMap(({ from, to }) =>
    to.some((line) => !isListed(line) || now.worked(line) || (now.ran(line) && !was.worked(from))) ? [] : to,
  );
  const isOld = (line: SkillLine): boolean => was.steps.some((step) => isSameStep(step, line));
  const broken = now.steps.filter((line) =>
    isOld(line) ? (was.worked(line) && !now.worked(line)) || (was.ran(line) && !now.ran(line)) : false,
  );
  const unrun = now.orders.filter((line) => was.steps.length > 0 && !isOld(line) && !now.ran(line));
  return [...unrun, ...unproven, ...broken, ...now.doubted.filter((line) => !was.isDoubted(line))];
}
