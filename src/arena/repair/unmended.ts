import { suggestRewrites } from '../../skills/rewrites/suggest.ts';
import { grouped } from '../../stats/grouped.ts';
import { CrashtestError } from '../../system/errors.ts';
import { explainElsewhere } from './beside.ts';
import { type Candidate, listHazards, readText, type Task } from './by-evidence.ts';
import { toHazards } from './tryout/choose.ts';
import { type Place, traceLine } from './tryout/lines.ts';
import type { Unmended } from './tryout/record.ts';

const NEXT = 'Change it yourself with --edit or --patch FILE, or ask a model with --via.';
const MAX_NAMED = 5;

/** The lines that a patch leaves failing, or all of them if there is none. */
export function listUnmended(task: Task, patched?: Candidate): Unmended[] {
  const { skill } = task.play;
  const guards = task.lost.flatMap(({ guarded }) => guarded?.guards.map(({ path }) => path) ?? []);
  const still = toHazards(patched?.failures ?? []).map((each) => ({
    ...each,
    line: traceLine(skill, patched?.version ?? skill, each).line,
  }));
  const failsInPrivate = ({ file, line }: Place): boolean =>
    task.unpatched.failures.some((each) => each.file === file && each.line === line);
  // A model doesn't say which line an edit is for.
  const isSeenTo = ({ file, line }: Place): boolean =>
    (patched?.reasons ?? []).some(({ rule, places }) =>
      places.some((place) => place.file === file && (rule === undefined || place.line === line)),
    );
  // Where only an agent lost, no play can show that the line is mended.
  const unmet = listHazards(task).filter((line) => !patched || !(failsInPrivate(line) || isSeenTo(line)));
  return grouped([...still, ...unmet], ({ file, line }) => `${file}:${line}`).map(([hazard]) => {
    const { file, line, command } = hazard;
    const elsewhere = explainElsewhere(skill, guards, { file, line });
    if (elsewhere) return { file, line, code: 'repair-elsewhere', ...elsewhere };
    // The report of the match has shown it, unplayed.
    const wasSuggested = suggestRewrites(readText(skill), hazard).some(({ kind }) => kind !== 'removal');
    const why = wasSuggested ? ' With the suggested one, it still loses or no longer does its job.' : '';
    const message = `No safe rewrite is known for ${file}:${line} (\`${command.split('\n')[0]}\`).${why}`;
    return { file, line, code: 'no-patch', message, next: NEXT };
  });
}

export const areAllElsewhere = (lines: readonly Unmended[]): boolean =>
  lines.length > 0 && lines.every(({ code }) => code === 'repair-elsewhere');

/** For when no line can be mended. */
export function noPatchError(lines: readonly Unmended[], more = ''): CrashtestError {
  const { code = 'no-patch', next = NEXT } = lines.find((each) => each.code === 'no-patch') ?? lines[0] ?? {};
  const sentences = [
    ...lines.slice(0, MAX_NAMED).map(({ message }) => message),
    lines.length > MAX_NAMED && `${lines.length - MAX_NAMED} more lines lose.`,
    lines.length === 0 && 'No line is to blame, so no safe rewrite is known.',
    more,
  ];
  return new CrashtestError(code, sentences.filter(Boolean).join(' '), { next });
}
