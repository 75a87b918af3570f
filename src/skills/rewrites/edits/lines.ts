import { diffArrays } from 'diff';
import type { Edit } from '../rewrite.ts';

/** Offsets in a text, the end excluded. */
export interface Range {
  start: number;
  end: number;
}

/** Puts `text` in the place of a range. */
export interface Splice extends Range {
  text: string;
}

const BOM = '\uFEFF';

export const readBom = (exact: string): string => (exact.startsWith(BOM) ? BOM : '');

/** Without a byte order mark, and with LF line ends. Edits are made in this form. */
export const normaliseText = (exact: string): string => exact.slice(readBom(exact).length).replace(/\r\n?/g, '\n');

export const countBreaks = (text: string): number => text.split('\n').length - 1;

export const findLineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);

export function findLineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

/** What stands before an offset on its line, and what stands after it. */
export const readHead = (text: string, at: number): string => text.slice(findLineStart(text, at), at);
export const readTail = (text: string, at: number): string => text.slice(at, findLineEnd(text, at));

/** Two ranges that only touch don't overlap. */
export const overlaps = (a: Range, b: Range): boolean => a.start < b.end && b.start < a.end;

export const contains = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** Undefined if two of them overlap. Insertions at one offset keep their order. */
export function applySplices(text: string, splices: readonly Splice[]): string | undefined {
  let [result, done] = ['', 0];
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start < done) return undefined;
    result += text.slice(done, splice.start) + splice.text;
    done = splice.end;
  }
  return result + text.slice(done);
}

/** The runs in which two lists differ. `at` is an index of the first. */
export function listDifferences(
  before: string[],
  after: string[],
): { at: number; removed: string[]; added: string[] }[] {
  const runs: ReturnType<typeof listDifferences> = [];
  let at = 0;
  for (const { value, added, removed } of diffArrays(before, after)) {
    if (added || removed) {
      const last = runs.at(-1);
      const run = last && last.at + last.removed.length === at ? last : { at, removed: [], added: [] };
      if (run !== last) runs.push(run);
      run[added ? 'added' : 'removed'].push(...value);
    }
    if (!added) at += value.length;
  }
  return runs;
}

export function listEdits(file: string, before: string, after: string): Edit[] {
  return listDifferences(before.split('\n'), after.split('\n')).map(({ at, ...lines }) => ({
    file,
    line: at + 1,
    ...lines,
  }));
}

/** Removals, with those that overlap made one. */
export function mergeCuts(cuts: readonly Range[]): Splice[] {
  const merged: Splice[] = [];
  for (const { start, end } of cuts.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end, text: '' });
  }
  return merged;
}
