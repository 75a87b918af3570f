import type { Edit } from '../rewrite.ts';
import { applySplices, findLineStart, listEdits, normaliseText, readTail, type Splice } from './lines.ts';
import { decodePrompt } from './toml.ts';

/** A file as its reader sees it. For a file in TOML, that is its prompt. */
export interface Page {
  file: string;
  text: string;
  /** The file's line at an offset of `text`. */
  findLine(offset: number): number;
  /** The first offset of `text` that lies on a line of the file, or after it. */
  findOffset(line: number): number;
  /** That line's text. */
  readLine(offset: number): string;
  /** Undefined if the splices overlap, or the file has no way to spell them. */
  toEdits(splices: readonly Splice[]): Edit[] | undefined;
}

export function openPage(file: string, exact: string): Page {
  const whole = normaliseText(exact);
  const prompt = /\.toml$/i.test(file) ? decodePrompt(whole) : undefined;
  const breaks = [...whole.matchAll(/\n/g)].map(({ index }) => index);
  return {
    file,
    text: prompt?.text ?? whole,
    findLine: (offset) => countBelow(breaks, prompt?.offsets[offset] ?? offset) + 1,
    findOffset: (line) => {
      const at = line < 2 ? 0 : (breaks[line - 2] ?? whole.length) + 1;
      return prompt ? countBelow(prompt.offsets, at) : at;
    },
    readLine: (offset) => readTail(whole, findLineStart(whole, prompt?.offsets[offset] ?? offset)),
    toEdits: (splices) => {
      const after = prompt ? prompt.rewrite(splices) : applySplices(whole, splices);
      return after === undefined ? undefined : listEdits(file, whole, after);
    },
  };
}

function countBelow(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
