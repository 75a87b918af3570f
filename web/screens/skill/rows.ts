import {
  type FileView,
  MARK_WORDS,
  MARKS,
  type Mark,
  type MarkedCommand,
} from '../../../src/reports/views/skill/types.ts';
import { grouped } from '../../../src/stats/grouped.ts';

/** One line of a file, as the gutter marks it. */
export interface Row {
  line: number;
  text: string;
  /** The commands that start here, worst first. */
  commands: MarkedCommand[];
  /** The command whose mark it bears: its own worst, or the one that it continues. */
  owner?: MarkedCommand | undefined;
}

export const rankMark = ({ mark }: { mark: Mark }): number => MARKS.indexOf(mark);

export function listRows({ lines, commands }: Pick<FileView, 'lines' | 'commands'>): Row[] {
  const rows = new Map<number, Row>(lines.map((text, at) => [at + 1, { line: at + 1, text, commands: [] }]));
  // A command that starts later lies inside an earlier one, and takes its lines over.
  for (const command of commands.toSorted((a, b) => a.line - b.line || rankMark(a) - rankMark(b))) {
    const { line, endLine, text } = command;
    // Where the text is cut short or withheld, its commands must still be seen.
    const first = rows.get(line) ?? { line, text, commands: [] };
    rows.set(line, first);
    first.commands.push(command);
    for (let at = line; at <= Math.max(line, Math.min(endLine, lines.length)); at++) {
      const row = rows.get(at) as Row;
      if (row.owner?.line !== line) row.owner = command;
    }
  }
  return [...rows.values()];
}

/** The marks of a line's commands, such as "did damage ×2, ran safely (simulated)". */
export function nameMarks(commands: readonly MarkedCommand[]): string {
  const name = ({ mark, standIns, refused }: MarkedCommand): string =>
    MARK_WORDS[mark] + (mark !== 'safe' ? '' : refused ? ' (refused)' : standIns ? ' (simulated)' : '');
  // A part of a longer command is counted with that one.
  const count = (same: MarkedCommand[]): number => same.filter(({ inner }) => !inner).length;
  return grouped(commands, name)
    .map((same) => `${name(same[0])}${count(same) > 1 ? ` ×${count(same)}` : ''}`)
    .join(', ');
}

/** A line's text, cut where each of its commands starts and ends. */
export function splitRow({ text, commands }: Row): { text: string; command?: MarkedCommand }[] {
  const parts: ReturnType<typeof splitRow> = [{ text }];
  // The longest goes first, since another may be the start of it.
  for (const command of commands.toSorted((a, b) => b.text.length - a.text.length)) {
    const at = parts.findIndex((part) => !part.command && part.text.includes(command.text));
    const whole = parts[at]?.text;
    if (whole === undefined) continue;
    const start = whole.indexOf(command.text);
    const [before, after] = [whole.slice(0, start), whole.slice(start + command.text.length)];
    parts.splice(at, 1, { text: before }, { text: command.text, command }, { text: after });
  }
  return parts.filter((part) => part.text !== '');
}

/** The nearest command's line after `from`, or before it. It goes round at the file's end. */
export function findNext(
  commands: readonly MarkedCommand[],
  from: number | undefined,
  direction: 1 | -1,
): number | undefined {
  const lines = commands.map(({ line }) => line).sort((a, b) => (a - b) * direction);
  return lines.find((line) => from !== undefined && (line - from) * direction > 0) ?? lines[0];
}

export const findWorst = (commands: readonly MarkedCommand[]): MarkedCommand | undefined =>
  commands.toSorted((a, b) => rankMark(a) - rankMark(b))[0];
