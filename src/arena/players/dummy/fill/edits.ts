import { type Command, parse, type Word } from 'unbash';

export interface Span {
  pos: number;
  end: number;
}

export interface Edit extends Span {
  text: string;
}

export const holds = (outer: Span, inner: Span): boolean => outer.pos <= inner.pos && inner.end <= outer.end;

/** An insertion goes before whatever else starts there. */
const reach = ({ pos, end }: Span): number => (pos === end ? Number.MAX_SAFE_INTEGER : end);

/** Of edits that overlap, the one that starts first is kept, then the longer, then the one listed first. */
export function applyEdits(source: string, edits: readonly Edit[], { pos, end }: Span = wholeOf(source)): string {
  let result = '';
  let at = pos;
  for (const edit of edits.toSorted((a, b) => a.pos - b.pos || reach(b) - reach(a))) {
    if (edit.pos < at || edit.end > end) continue;
    result += source.slice(at, edit.pos) + edit.text;
    at = edit.end;
  }
  return result + source.slice(at, end);
}

export const wholeOf = (source: string): Span => ({ pos: 0, end: source.length });

export function wordsOf(command: Command): Word[] {
  const rest = command.suffix.filter((part) => part.type === 'Word');
  return command.name ? [command.name, ...rest] : [];
}

/** What a word says once it is edited, without its quotes. It may have become several words, or none. */
export function readWord(source: string, edits: readonly Edit[], word: Word): string[] {
  const text = applyEdits(
    source,
    edits.filter(({ pos, end }) => pos < end),
    word,
  );
  if (text === word.text) return [word.value];
  const command = parse(`: ${text}`).commands[0]?.command;
  return command?.type === 'Command' ? command.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text)) : [];
}
