import { listDifferences, readBom } from '../../skills/rewrites/edits/lines.ts';

/** Exact text for a region, as SARIF counts one: from 1, in UTF-16 units, without the byte order mark or the end. */
export interface Replacement {
  file: string;
  startLine: number;
  startColumn: number;
  endLine: number;
  endColumn: number;
  text: string;
}

const ENDING = /(?:\r\n?|\n)$/;

const splitLines = (exact: string): string[] =>
  exact.slice(readBom(exact).length).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

/** What takes one exact text to another, by whole lines. */
export function listReplacements(file: string, before: string, after: string): Replacement[] {
  return listDifferences(splitLines(before), splitLines(after)).map(({ at, removed, added }) => {
    const [old, now] = [removed.join(''), added.join('')];
    // A line ending that stays is left out, so that the region ends on a line that changes.
    const isKept = ENDING.exec(old)?.[0] === ENDING.exec(now)?.[0];
    const trim = (text: string): string => (isKept ? text.replace(ENDING, '') : text);
    const lines = trim(old).split(/\r\n?|\n/);
    const end = { endLine: at + lines.length, endColumn: (lines.at(-1) ?? '').length + 1 };
    return { file, startLine: at + 1, startColumn: 1, ...end, text: trim(now) };
  });
}
