const PROMPT = /^[ \t]*["']?(?:prompt|developer_instructions)["']?[ \t]*=[ \t]*("""|'''|"|')/m;
const ESCAPE = /\\(?:u[\da-f]{4}|U[\da-f]{8}|[\s\S])/gi;
const CONTROLS: Record<string, string> = { n: '\n', t: '\t', r: '', b: '', f: '', e: '' };

/** A line of the prompt, and the line of the file that it starts on, from 1. */
export interface PromptLine {
  text: string;
  line: number;
}

/** The prompt as it is written, between its quotation marks. */
export function findTomlPrompt(toml: string): { start: number; raw: string; quote: string } | undefined {
  const found = PROMPT.exec(toml);
  if (!found) return undefined;
  const { 0: key, 1: quote = '', index } = found;
  const start = index + key.length;
  const rest = toml.slice(start);
  const closing = quote.length === 3 ? `${quote}(?!${quote[0]})` : quote;
  const marks = rest.matchAll(new RegExp(quote.startsWith('"') ? `\\\\[\\s\\S]|${closing}` : closing, 'g'));
  return { start, raw: rest.slice(0, [...marks].find(([mark]) => mark === quote)?.index), quote };
}

/** The prompt of a command or sub-agent in TOML. A parser would give its text, but not where each line of it is. */
export function readTomlPrompt(toml: string): PromptLine[] {
  const found = findTomlPrompt(toml);
  if (!found) return [];
  const escapes = found.quote.startsWith('"');
  const first = toml.slice(0, found.start).split('\n').length;
  const lines: PromptLine[] = [];
  let joins = false;
  for (const [at, raw] of found.raw.split('\n').entries()) {
    // A backslash at the end of a line takes out the break and the indentation after it.
    const own: string = joins ? raw.trimStart() : raw;
    const goesOn: boolean = escapes && (/(?<!\\)(?:\\\\)*\\[ \t]*$/.test(own) || (joins && own === ''));
    const kept = goesOn ? own.trimEnd().slice(0, -1) : own;
    const texts = (escapes ? kept.replace(ESCAPE, decodeEscape) : kept).split('\n');
    const open = joins ? lines.at(-1) : undefined;
    if (open) open.text += texts.shift();
    for (const text of texts) lines.push({ text, line: first + at });
    joins = goesOn;
  }
  return lines;
}

export function decodeEscape(written: string): string {
  if (written.length === 2) return CONTROLS[written.slice(1)] ?? written.slice(1);
  return String.fromCodePoint(Math.min(Number.parseInt(written.slice(2), 16), 0x10ffff));
}
