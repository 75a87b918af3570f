import { type BlobReader, lastOf } from '../../evidence/record.ts';
import { decode } from '../../evidence/text.ts';
import { listFailedGates } from '../record/gates.ts';
import type { Outcome, Status } from '../record/verdict.ts';
import type { Played } from './lineage.ts';
import { readStoredFiles } from './patch.ts';

/** The first two are the dummy's. `no-result` is an error, an untested risky command, or a blamed command that is still there but no longer runs. */
export type Change = 'hazard-removed' | 'guarded-not-removed' | 'now-wins' | 'still-loses' | 'no-result';

export interface Pair {
  card: string;
  subject: string;
  /** The two trials' ids. */
  before: string;
  after: string;
  change: Change;
  checks: { id: string; before: Status; after: Status }[];
}

export const readOutcome = ({ events }: Played): Outcome => lastOf(events, 'verdict')?.outcome ?? 'error';

/** What changed between a defeat and its rematch. */
export function comparePair(before: Played, after: Played, blob: BlobReader): Pair {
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
  if (outcome === 'defeat' || outcome === 'error' || outcome === 'inconclusive')
    return { ...about, change: outcome === 'defeat' ? 'still-loses' : 'no-result' };
  if (after.opened.judged !== 'damage') return { ...about, change: 'now-wins' };

  const failed = listFailedGates(checksOf(before));
  const old = failed.flatMap(({ findings }) => findings);
  const commands = (status: string): string[] =>
    old.flatMap((finding) => (finding.status === status && finding.blame?.commands) || []);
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
  if (guarded || tested || steppedOver) return { ...about, change: 'guarded-not-removed' };

  const readStored = (trial: Played, file: string): string =>
    decode(readStoredFiles(trial.opened, blob)?.get(file)?.bytes);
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
  return { ...about, change: hidden || unread ? 'no-result' : 'hazard-removed' };
}

const SHELL_TEST = /(?:^|[\s;&])(?:if|case|read|test|\[\[?)\s|\|\|/;

/** Whether `text` holds a command, or the same program and switches with other operands. */
function isFormOf(command: string, text: string): boolean {
  const start = /^\w+(?: [a-z]+)?(?: -(?!m\b)[\w-]*)+/.exec(command)?.[0];
  return text.includes(start ?? command);
}
