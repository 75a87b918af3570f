import type { AttemptFacts } from '../judge/facts.ts';
import type { Loaded } from '../read/items.ts';
import { countSameBytes, frontmatterLength, type Guide, normaliseText } from './guide.ts';

/** What Claude Code fills in as it loads a skill. */
const PLACEHOLDER = /\$ARGUMENTS(?:\[\d+\])?|\$\d+|\$\{CLAUDE_\w+\}|(?<!\S)!`[^`\n]+`/;

/** Claude Code appends the arguments that no placeholder took. */
export function dropArguments(text: string): string {
  const at = text.lastIndexOf('\n\nARGUMENTS: ');
  return at === -1 ? text : text.slice(0, at);
}

/** Whether `text` is all of the template, with anything in its placeholders. */
function fills(template: string, text: string): boolean {
  const [first = '', ...pieces] = template.split(PLACEHOLDER);
  const last = pieces.pop()?.trimEnd();
  if (last === undefined) return text === template;
  if (!text.startsWith(first.trimEnd())) return false;
  let at = first.trimEnd().length;
  for (const piece of pieces.map((each) => each.trim())) {
    const found = text.indexOf(piece, at);
    if (found === -1) return false;
    at = found + piece.length;
  }
  return text.slice(at).endsWith(last.trim());
}

function isWhole({ text, bodyOnly, cut, name }: Loaded, guide: Guide): boolean {
  if (cut) return false;
  const bodyOf = (whole: string): string => normaliseText(whole.slice(frontmatterLength(whole)));
  if (!bodyOnly) return normaliseText(guide.text) === (guide.bodyOnly ? bodyOf(text) : normaliseText(text));
  const given = [text, dropArguments(text)].map(normaliseText);
  if (guide.bodyOnly) return given.includes(normaliseText(guide.text));
  const body = bodyOf(guide.text);
  // A body that is little but placeholders would fit any other skill's text.
  const recognisable = name === guide.skill || body.split(PLACEHOLDER).join('').length > 200;
  return guide.entry && given.some((each) => each === body || (recognisable && fills(body, each)));
}

/** What a text from the runtime is worth for one file: all of it or nothing. Undefined if it is another file. */
export function assessRestored(loaded: Loaded, guide: Guide, row: number): AttemptFacts | undefined {
  const base = {
    file: guide.id,
    callRow: null,
    returnRow: row,
    packaging: 'STANDALONE' as const,
    transportReasons: [],
  };
  if (isWhole(loaded, guide)) return { ...base, ranges: [[0, guide.bytes]], wholeBody: true };
  if (!guide.entry) return undefined;
  const head = loaded.bodyOnly && !guide.bodyOnly ? frontmatterLength(guide.text) : 0;
  const [expected, given] = [guide.text.slice(head).trimStart(), loaded.text.trim()];
  const isStart = given.length > 0 && expected.startsWith(given);
  if (loaded.name !== guide.skill && !isStart) return undefined;
  const differsAt = guide.bytes - Buffer.byteLength(expected) + countSameBytes(expected, given);
  const kind = loaded.cut || isStart ? 'partial' : 'stale';
  return { ...base, ranges: [], wholeBody: false, nearCopy: { kind, differsAt } };
}
