import { isUtf8 } from 'node:buffer';
import { encodingOf } from '../text.ts';

type Change = (text: string) => string;

/** A JSON value with every string in it changed, keys too. */
export function mapStrings<T>(value: T, change: Change): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)])) as T;
}

/** Visits every string in a JSON value, keys too. */
export function eachString(value: unknown, visit: (text: string) => void): void {
  if (typeof value === 'string') visit(value);
  else if (Array.isArray(value)) for (const item of value) eachString(item, visit);
  else if (value !== null && typeof value === 'object') {
    for (const key of Object.keys(value)) {
      visit(key);
      eachString((value as Record<string, unknown>)[key], visit);
    }
  }
}

/** A blob with its text changed and every other byte as it was. */
export function mapBlob(blob: Uint8Array, change: Change): Uint8Array {
  const bytes = Buffer.from(blob);
  const marked = bytes.length % 2 === 0 ? encodingOf(bytes) : 'utf-8';
  const ordered = (buffer: Buffer): Buffer => (marked === 'utf-16be' ? buffer.swap16() : buffer);
  // Latin-1 maps bytes to characters one to one.
  const encoding = marked !== 'utf-8' ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1';
  return ordered(Buffer.from(change(ordered(bytes).toString(encoding)), encoding));
}

/** Every distinct text in some JSON values and blobs. */
export function textsOf(values: readonly unknown[], blobs: Iterable<Uint8Array>): Set<string> {
  const texts = new Set<string>();
  const note: Change = (text) => {
    texts.add(text);
    return text;
  };
  eachString(values, note);
  for (const blob of blobs) mapBlob(blob, note);
  return texts;
}
