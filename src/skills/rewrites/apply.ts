import { countFlaws } from './edits/flaws.ts';
import { applySplices, listDifferences, normaliseText, overlaps, readBom, type Splice } from './edits/lines.ts';
import type { Edit, Rewrite, SkillText } from './rewrite.ts';

export interface Applied {
  /** The exact new text of each file that changed. */
  files: Map<string, string>;
  /** Those that clash with an earlier one, or no longer fit their file. Nothing of them is applied. */
  skipped: Rewrite[];
  /** The stale lines of those applied, each once, less the lines that another of them changes. */
  stale: Rewrite['stale'];
}

/** Between these lie the parts of a line that two rewrites may change apart: commands and sentences. */
const BORDER = /(\n(?:[ \t>]|(?:[-*+]|\d+[.)]) )*| && | \|\| |; |`+|(?<=[.!?:]\**) | +(?=# |\|))/;

/** Writes several rewrites at once. Where two clash, the earlier wins. */
export function applyRewrites(text: Pick<SkillText, 'read'>, rewrites: readonly Rewrite[]): Applied {
  const taken = new Map<string, Splice[]>();
  const skipped: Rewrite[] = [];
  // Two removals may each be sound, and together leave a block with nothing in it.
  const isWhole = (file: string, splices: readonly Splice[]): boolean => {
    const [exact, earlier] = [text.read(file) ?? '', taken.get(file)];
    if (!earlier || earlier.length === splices.length) return true;
    return countFlaws(file, writeFile(exact, splices)) <= countFlaws(file, writeFile(exact, earlier));
  };
  for (const rewrite of rewrites) {
    const next = new Map(taken);
    const fits = rewrite.edits.every((edit) => {
      const joined = joinSplices(next.get(edit.file) ?? [], splitEdit(text.read(edit.file), edit));
      return joined && next.set(edit.file, joined);
    });
    if (fits && [...next].every(([file, splices]) => isWhole(file, splices)))
      for (const [file, splices] of next) taken.set(file, splices);
    else skipped.push(rewrite);
  }
  const files = new Map([...taken].map(([file, splices]) => [file, writeFile(text.read(file) ?? '', splices)]));
  return { files, skipped, stale: listStale(rewrites.filter((each) => !skipped.includes(each))) };
}

function listStale(rewrites: readonly Rewrite[]): Rewrite['stale'] {
  const left = rewrites.flatMap((own) => {
    const isMended = ({ file, line }: Rewrite['stale'][number]): boolean =>
      !changesLine(own, file, line) && rewrites.some((other) => changesLine(other, file, line));
    return own.stale.filter((each) => !isMended(each));
  });
  return [...new Map(left.map((each) => [`${each.file}:${each.line}`, each])).values()];
}

const changesLine = ({ edits }: Rewrite, file: string, line: number): boolean =>
  edits.some((edit) => edit.file === file && edit.line <= line && line < edit.line + edit.removed.length);

/** The parts that an edit changes, as offsets in the normalised file with a line break before it. */
function splitEdit(exact: string | undefined, { line, removed, added }: Edit): Splice[] | undefined {
  if (exact === undefined) return undefined;
  const lines = normaliseText(exact).split('\n');
  if (line < 1 || line > lines.length + 1 || removed.some((each, at) => lines[line - 1 + at] !== each))
    return undefined;
  const join = (some: readonly string[]): string => some.map((each) => `\n${each}`).join('');
  const split = (some: readonly string[]): string[] => join(some).split(BORDER).filter(Boolean);
  const [from, parts] = [join(lines.slice(0, line - 1)).length, split(removed)];
  const runs = listDifferences(parts, split(added)).flatMap((run) =>
    run.added.length === run.removed.length
      ? run.removed.map((part, at) => ({ at: run.at + at, removed: [part], added: run.added.slice(at, at + 1) }))
      : run,
  );
  return runs.map((run) => {
    const start = from + parts.slice(0, run.at).join('').length;
    return { start, end: start + run.removed.join('').length, text: run.added.join('') };
  });
}

function joinSplices(earlier: readonly Splice[], later: readonly Splice[] | undefined): Splice[] | undefined {
  const isSame = (a: Splice, b: Splice): boolean => a.start === b.start && a.end === b.end && a.text === b.text;
  // The spaces before a comment are only looks.
  const isDone = (each: Splice, other: Splice): boolean =>
    isSame(each, other) || (/^ +$/.test(each.text) && /^ +$/.test(other.text) && overlaps(each, other));
  const fresh = later?.filter((each) => !earlier.some((other) => isDone(each, other)));
  if (!fresh || fresh.some((each) => earlier.some((other) => overlaps(each, other)))) return undefined;
  // What is added to the end of a line comes before a new line at the same offset.
  const isLine = ({ text }: Splice): number => Number(text.startsWith('\n'));
  return [...earlier, ...fresh].sort((a, b) => isLine(a) - isLine(b));
}

/** A line that stays keeps its own ending. A new one takes that of the line in whose place it stands. */
function writeFile(exact: string, splices: readonly Splice[]): string {
  const before = normaliseText(exact);
  const after = (applySplices(`\n${before}`, splices) ?? '').slice(1).split('\n');
  const endings: (string | undefined)[] = [...(exact.match(/\r\n?|\n/g) ?? []), undefined];
  const usual = endings[0] ?? '\n';
  for (const { at, removed, added } of listDifferences(before.split('\n'), after).toReversed()) {
    endings.splice(at, removed.length, ...added.map(() => endings[at]));
  }
  return (
    readBom(exact) + after.map((line, at) => (at < after.length - 1 ? line + (endings[at] ?? usual) : line)).join('')
  );
}
