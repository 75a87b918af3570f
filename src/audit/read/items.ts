import { isTable, textIn } from '../../agents/json.ts';

/** One part of a tool's result. */
export interface Block {
  /** The text that it carries. Undefined when its carrier is unknown. */
  body: string | undefined;
  /** Whatever else the model saw in it. */
  rest: string;
  /** Its carrier trims text and changes line ends. */
  loose?: boolean;
}

export interface Response {
  blocks: Block[];
  /** Why the model may not have seen it whole. */
  reasons: string[];
  /** The tool itself says that this is all of a file. */
  wholeFile?: boolean;
}

export interface Call {
  type: 'call';
  id: string;
  /** A result must be of the same kind. */
  kind: string;
  tool: string;
  input: unknown;
  /** The first row of the model's reply, where that is not the call's own. */
  replyRow?: number;
}

export interface Return {
  type: 'return';
  id: string;
  kind: string;
  /** Most results are never looked at, so decoding waits until asked. */
  decode(tool: string): Response;
}

/** Text that the runtime put into the context. */
export interface Loaded {
  type: 'loaded';
  /** Undefined for a file that was not loaded as a skill. */
  name: string | undefined;
  text: string;
  /** Claude Code drops the frontmatter and fills in placeholders. */
  bodyOnly: boolean;
  restored: boolean;
  cut: boolean;
}

export interface Boundary {
  type: 'boundary';
  /** Only an event tells of it, and its own row may follow. */
  announced?: boolean;
}

export interface Odd {
  type: 'odd';
  code: string;
  /** For a call that turns out to be unresolved: the first row of the reply that made it. */
  replyRow?: number;
}

/** What a row means, whichever agent wrote it. */
export type Item = Call | Return | Loaded | Boundary | { type: 'message'; texts: string[] } | Odd;

export type Fields = Record<string, unknown>;

export type Reader = (row: Fields, number: number) => Item[];

export const fieldsOf = (value: unknown): Fields => (isTable(value) ? value : {});

export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

export const odd = (code: string): Item => ({ type: 'odd', code });

/** A name is all that a report takes from a recording, so it is kept short and plain. */
export const sanitiseName = (name: string): string => name.slice(0, 64).replace(/[^\p{L}\p{N}_.:@-]+/gu, '-');

export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return listOf(content).map(({ text }) => textIn(text));
}

/** Every string in a value, however deep it lies. */
export function stringsIn(value: unknown): string {
  const [found, waiting]: [string[], unknown[]] = [[], [value]];
  for (const next of waiting) {
    if (typeof next === 'string') found.push(next);
    else if (typeof next === 'object' && next !== null) for (const each of Object.values(next)) waiting.push(each);
  }
  return found.join('\n');
}
