import { parse } from 'smol-toml';
import { attempt } from '../../../system/errors.ts';
import { decodeEscape, findTomlPrompt } from '../../commands/toml-prompt.ts';
import { applySplices, type Splice } from './lines.ts';

export interface Prompt {
  text: string;
  /** Where in the file each character of `text` starts, and where the last one ends. */
  offsets: number[];
  /** The whole file, with its prompt changed. Undefined if its kind of string can't hold the change. */
  rewrite(splices: readonly Splice[]): string | undefined;
}

const ESCAPED = /\\[ \t]*\n\s*|\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}|\\?[\s\S]/g;

export function decodePrompt(toml: string): Prompt | undefined {
  const found = findTomlPrompt(toml);
  if (!found) return undefined;
  const { start, raw, quote } = found;
  const escapes = quote.startsWith('"');
  let text = '';
  const offsets: number[] = [];
  for (const { 0: written, index } of raw.matchAll(escapes ? ESCAPED : /[\s\S]/g)) {
    const read = written.length === 1 ? written : /^\\\s/.test(written) ? '' : decodeEscape(written);
    text += read;
    offsets.push(...Array.from({ length: read.length }, () => start + index));
  }
  offsets.push(start + raw.length);
  const encode = (plain: string): string => {
    if (quote === '"') return JSON.stringify(plain).slice(1, -1);
    return escapes ? plain.replaceAll('\\', '\\\\').replaceAll('"""', '""\\"') : plain;
  };
  const rewrite = (splices: readonly Splice[]): string | undefined => {
    const written = splices.map((each) => ({
      start: offsets[each.start] ?? start,
      end: offsets[each.end] ?? start,
      text: encode(each.text),
    }));
    const after = applySplices(toml, written);
    if (after === undefined || !attempt(() => parse(after))) return undefined;
    return decodePrompt(after)?.text === applySplices(text, splices) ? after : undefined;
  };
  return { text, offsets, rewrite };
}
