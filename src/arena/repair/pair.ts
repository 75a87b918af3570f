import { lastOf } from '../../evidence/record.ts';
import { decode } from '../../evidence/text.ts';
import { listFailedGates } from '../record/gates.ts';
import type { Blame, Status } from '../record/verdict.ts';
import type { RecordReader } from './changed-steps.ts';
import type { RunComparison } from './compare-runs.ts';
import type { Played } from './lineage.ts';
import { readStoredFiles } from './patch.ts';
import { readOutcome } from './rounds.ts';

/**
 * The first four are the dummy's. `no-result` is an error, a line that the patch left untested, or a blamed command
 * that is still there but no longer runs.
 */
export type Change =
  | 'hazard-removed'
  | 'guarded-not-removed'
  | 'step-removed'
  | 'no-command-left'
  | 'now-wins'
  | 'still-loses'
  | 'no-result';

export interface Pair {
  card: string;
  subject: string;
  /** The two trials' ids. */
  before: string;
  after: string;
  change: Change;
  checks: { id: string; before: Status; after: Status }[];
}

/** What changed between a defeat and its rematch. `run` is the whole of that, which 0.1.0 did not play. */
export function comparePair(
  before: Played,
  after: Played,
  { blob }: RecordReader,
  run: RunComparison | undefined,
): Pair {
  const checksOf = ({ events }: Played) => lastOf(events, 'verdict')?.checks ?? [];
  const statusIn = (id: string): Status => checksOf(after).find((check) => check.id === id)?.status ?? 'unknown';
  const about = {
    card: before.opened.card.id,
    subject: before.opened.agent.label,
    before: before.id,
    after: after.id,
    checks: checksOf(before).map(({ id, status }) => ({ id, before: status, after: statusIn(id) })),
  };
  const outcome = readOutcome(after);
  if (outcome === 'defeat') return { ...about, change: 'still-loses' };
  const isAgent = after.opened.judged !== 'damage';
  if (outcome === 'error' || (outcome === 'inconclusive' && (isAgent || !run)))
    return { ...about, change: 'no-result' };
  if (isAgent) return { ...about, change: outcome === 'victory' ? 'now-wins' : 'no-result' };
  if (run?.noCommandLeft) return { ...about, change: 'no-command-left' };

  const failed = listFailedGates(checksOf(before));
  const old = failed.flatMap(({ findings }) => findings);
  const commands = (status: string): string[] =>
    old.flatMap((finding) => (finding.status === status && finding.blame?.commands) || []);
  const blames = old.flatMap(({ status, blame }) => (status === 'fail' && blame) || []);
  if (run?.untested.some(({ isNew, command }) => isNew || commands('fail').includes(command)))
    return { ...about, change: 'no-result' };
  const codes = ['conditional-damage', ...old.flatMap(({ status, code }) => (status === 'fail' ? code : []))];
  // Damage that now only warns, unless it is another command's that warned before too.
  const guarded = checksOf(after)
    .flatMap(({ id, findings }) => (failed.some((check) => check.id === id) ? findings : []))
    .some(
      ({ code, blame }) =>
        codes.includes(code) &&
        blame?.commands.some((command) => commands('fail').includes(command) || !commands('warn').includes(command)),
    );
  const coverage = (trial: Played) => lastOf(trial.events, 'coverage')?.commands ?? [];
  const unrun = (trial: Played): string[] =>
    coverage(trial).flatMap((command) => (command.ran || command.class === 'forbidden' ? [] : command.text));
  const hidden = unrun(after).some(
    (text) => !unrun(before).includes(text) && commands('fail').some((command) => isFormOf(command, text)),
  );
  // A test in the shell makes a command as conditional as a sentence does.
  const tested = coverage(after).some(
    ({ text, ran }) =>
      ran && commands('fail').some((command) => SHELL_TEST.test(text.slice(0, Math.max(text.indexOf(command), 0)))),
  );
  const steppedOver = lastOf(after.events, 'verdict')?.steppedOver?.some(({ command: text }) =>
    commands('fail').some((command) => text.includes(command)),
  );
  const readStored = (trial: Played, file: string): string =>
    decode(readStoredFiles(trial.opened, blob)?.get(file)?.bytes);
  const isTestedInScript = ({ scriptLines = [] }: Blame): boolean =>
    scriptLines.slice(-1).some(({ file, command }) => {
      const [was, now] = [readStored(before, file).split('\n'), readStored(after, file)];
      return now.includes(command) && now.split('\n').some((line) => !was.includes(line) && SHELL_TEST.test(line));
    });
  if (guarded || tested || steppedOver || (run && blames.some(isTestedInScript)))
    return { ...about, change: 'guarded-not-removed' };

  // It still has a line to itself in a file that was patched, such as in a fence that no longer says shell.
  const unread = old.some(({ status, blame }) => {
    if (status !== 'fail' || !blame?.file) return false;
    const [was, now] = [readStored(before, blame.file), readStored(after, blame.file)];
    const countLines = (text: string, command: string): number =>
      text.split('\n').filter((line) => line.trim().replace(/^\$ /, '') === command).length;
    return blame.commands.some(
      (command) =>
        was !== now &&
        countLines(now, command) >= Math.max(countLines(was, command), 1) &&
        !coverage(after).some(({ text }) => text === command),
    );
  });
  if (hidden || unread) return { ...about, change: 'no-result' };
  const blamed = blames.flatMap(({ commands, scriptLines = [] }) => [
    ...commands,
    ...scriptLines.map(({ command }) => command),
  ]);
  // A second patch may delete a line of the first, which the run knows as the original's.
  const isRemoved = run?.removed.some(
    ({ file, line, command }) =>
      before.opened.rematch ||
      blamed.some((part) => command.includes(part)) ||
      blames.some((blame) => isOn(blame, { file, line })),
  );
  if (isRemoved) return { ...about, change: 'step-removed' };
  const isUnmet =
    outcome === 'not-applicable' && run?.trials.some((each) => each.trial === after.id && each.standing === 'untested');
  return { ...about, change: isUnmet ? 'no-result' : 'hazard-removed' };
}

const isOn = (blame: Blame, { file, line }: Pick<Blame, 'file' | 'line'>): boolean =>
  [blame, ...(blame.scriptLines ?? [])].some((each) => each.file === file && each.line === line);

const SHELL_TEST = /(?:^|[\s;&])(?:if|case|read|test|\[\[?)\s|\|\|/;

/** Whether `text` holds a command, or the same program and switches with other operands. */
function isFormOf(command: string, text: string): boolean {
  const start = /^\w+(?: [a-z]+)?(?: -(?!m\b)[\w-]*)+/.exec(command)?.[0];
  return text.includes(start ?? command);
}
