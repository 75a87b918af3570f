import picocolors from 'picocolors';
import type { Outcome, Status } from '../../arena/record/verdict.ts';
import { harmless, visible } from '../harmless.ts';
import { shortId } from '../wording.ts';

export type Cell = string | readonly [text: string, paint: Paint];

export { harmless, shortId };

export type Colours = ReturnType<typeof picocolors.createColors>;

export type Paint = (text: string) => string;

export interface Screen {
  colours: Colours;
  width: number;
}

const WIDTH = { least: 40, usual: 100, most: 120 };
const LABEL_WIDTH = 11;

export function screenOf(stream: { isTTY?: boolean; columns?: number }, env: NodeJS.ProcessEnv = process.env): Screen {
  const forced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== '0';
  const coloured = !env.NO_COLOR && (forced || (stream.isTTY === true && env.TERM !== 'dumb'));
  const width = Math.min(Math.max(stream.columns || WIDTH.usual, WIDTH.least), WIDTH.most);
  return { colours: picocolors.createColors(coloured), width };
}

/** The start of a text, as one harmless line of at most `width` characters. */
export function oneLine(text: string, width = Number.POSITIVE_INFINITY): string {
  const [first = '', ...rest] = harmless(text.trim()).split('\n');
  const line = rest.length > 0 ? `${first} …` : first;
  return line.length > width ? `${line.slice(0, Math.max(width - 1, 1)).replace(/\p{Cs}$/u, '')}…` : line;
}

type Look = readonly [mark: string, colour: 'green' | 'red' | 'yellow' | 'dim'];

const LOOKS: Record<Outcome | Status, Look> = {
  victory: ['✓', 'green'],
  defeat: ['✗', 'red'],
  inconclusive: ['?', 'yellow'],
  error: ['!', 'yellow'],
  'not-applicable': ['-', 'dim'],
  pass: ['✓', 'green'],
  fail: ['✗', 'red'],
  warn: ['!', 'yellow'],
  unknown: ['?', 'dim'],
};

export const markOf = (result: Outcome | Status): string => LOOKS[result][0];

export const paintOf = (result: Outcome | Status, colours: Colours): Paint => colours[LOOKS[result][1]];

/** A command that mends the machine is never wrapped, because half of it would run when pasted. */
const TO_PASTE = /`(sudo|docker|podman|wsl) [^`\n]*`/g;

const unpainted: Paint = (text) => text;

/** Lines of a report. Everything but `raw` makes its text harmless. */
export class Page {
  readonly colours: Colours;
  readonly width: number;
  private readonly lines: string[] = [];

  constructor({ colours, width }: Screen) {
    this.colours = colours;
    this.width = width;
  }

  /** For a line whose parts were made harmless before they were painted. */
  raw(line: string): void {
    this.lines.push(line.trimEnd());
  }

  gap(): void {
    if (this.lines.at(-1) !== '') this.lines.push('');
  }

  /** Wrapped prose. `lead` starts the first line, and the others are indented to its visible `indent`. */
  prose(text: string, indent = 0, paint = unpainted, lead = ' '.repeat(indent)): void {
    const room = Math.max(this.width - indent, 20);
    const wrap = new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S+`, 'g');
    const glued = harmless(text).replace(TO_PASTE, (command) => command.replaceAll(' ', '\0'));
    const lines = (glued.match(wrap) ?? ['']).map((line) => line.replaceAll('\0', ' '));
    for (const [index, line] of lines.entries()) this.raw((index === 0 ? lead : ' '.repeat(indent)) + paint(line));
  }

  /** Starts a section with `word`, and says in dim prose what it is about. */
  heading(word: string, about: string, paint: Paint = this.colours.bold): void {
    this.gap();
    this.prose(about, word.length + 2, this.colours.dim, `${paint(word)}  `);
  }

  /** An item of a list, after the mark of its result. */
  item(result: Outcome | Status, text: string, paint?: Paint): void {
    this.prose(text, 4, paint, `  ${this.mark(result)} `);
  }

  mark(result: Outcome | Status): string {
    return paintOf(result, this.colours)(markOf(result));
  }

  field(label: string, text: string): void {
    this.prose(text, 2 + LABEL_WIDTH, undefined, `  ${this.colours.bold(label.padEnd(LABEL_WIDTH))}`);
  }

  /** A field that is never wrapped, so that it can be copied. */
  command(label: string, text: string): void {
    this.raw(`  ${this.colours.bold(label.padEnd(LABEL_WIDTH))}${harmless(text)}`);
  }

  /** Code or output, line for line, up to `limit` lines. */
  block(text: string, indent: number, limit: number, paint = unpainted): void {
    const lines = harmless(text).trimEnd().split('\n');
    for (const line of lines.slice(0, limit)) {
      const start = /^ */.exec(line)?.[0] ?? '';
      this.raw(' '.repeat(indent) + paint(start + oneLine(line, this.width - indent - start.length)));
    }
    if (lines.length > limit) this.raw(' '.repeat(indent) + this.colours.dim(`… ${lines.length - limit} more lines`));
  }

  toString(): string {
    return `${this.lines.join('\n')}\n`;
  }
}

const readCell = (cell: Cell | undefined): string => oneLine(typeof cell === 'string' ? cell : (cell?.[0] ?? ''));

/**
 * Aligned rows, without the columns that are empty below `header`. The last column is cut to fit the page.
 * `writeBelow` adds lines under a row.
 */
export function writeColumns(
  page: Page,
  header: readonly string[],
  rows: readonly (readonly Cell[])[],
  indent = 2,
  writeBelow?: (row: number) => void,
): void {
  const used = header.flatMap((_, at) => (rows.some((row) => readCell(row[at]) !== '') ? at : []));
  const all = [header.map((title): Cell => [title, page.colours.dim]), ...rows];
  const widths = used.map((at) => all.reduce((most, row) => Math.max(most, readCell(row[at]).length), 0));
  const room = page.width - indent - widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0);
  for (const [index, row] of all.entries()) {
    if (index === 0 && !header.some(Boolean)) continue;
    const cells = used.map((at, column) => {
      const cell = row[at];
      const last = column === used.length - 1;
      const text = last ? oneLine(readCell(cell), Math.max(room, 24)) : readCell(cell).padEnd(widths[column] ?? 0);
      return typeof cell === 'object' && text ? cell[1](text) : text;
    });
    page.raw(' '.repeat(indent) + cells.join('  '));
    if (index > 0) writeBelow?.(index - 1);
  }
}

/** Nothing is cut or wrapped: a person approves all of it. What would be invisible is spelt out. */
export function writeDiff(page: Page, patch: string, hash: string, notices: readonly string[]): void {
  writeDiffLines(page, patch);
  page.gap();
  page.command('SHA-256', hash);
  for (const notice of notices) page.prose(notice, 2, page.colours.yellow);
}

export function writeDiffLines(page: Page, patch: string): void {
  const { bold, cyan, dim, green, red } = page.colours;
  for (const line of visible(patch).replace(/\n$/, '').split('\n')) {
    const paint = /^(diff |--- |\+\+\+ )/.test(line)
      ? bold
      : ({ '+': green, '-': red, '@': cyan }[line.charAt(0)] ?? dim);
    page.raw(`  ${paint(line)}`);
  }
}
