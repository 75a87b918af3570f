import { memoizeByObject, memoizeByText } from '../../../system/memoize.ts';
import type { SkillText } from '../rewrite.ts';
import type { Statement } from '../rule.ts';
import { readFrontmatter } from './blocks.ts';
import { listJsonSnippets, listYamlSnippets } from './hook-snippets.ts';
import { countBreaks, type Range, readHead } from './lines.ts';
import { findInMarkdown } from './markdown-snippets.ts';
import { openPage, type Page } from './page.ts';
import { listSimple, mapLaterLines } from './shell.ts';
import type { Snippet } from './snippet.ts';

/** A statement, with its range in the shell of its snippet. */
export interface Placed extends Range {
  statement: Statement;
  snippet: Snippet;
  lastLine: number;
  isNeeded: boolean;
}

/** The shell of one file. */
export interface FileShell {
  /** Each command as the reader gives it. A script has none. */
  commands: Placed[];
  /** The statements that hold no others, in order. */
  simple: Placed[];
  /** Those of commands that the skill only warns against or shows. */
  unplayed: ReadonlySet<Snippet>;
  forbidden: Snippet[];
}

export const isShellScript = ({ file, text }: Page): boolean =>
  text.startsWith('#!') ? /^.*\b(?:ba|z|k|da)?sh\b/.test(text) : /(?:^|\/)[^./]+$|\.(?:ba|z|k)?sh$/.test(file);

/** A skill's findings mostly lie in one file, so each file is read once. */
export const readFileShell = memoizeByObject((text: SkillText) =>
  memoizeByText((file): FileShell | undefined => {
    const exact = text.read(file);
    if (exact === undefined) return undefined;
    const page = openPage(file, exact);
    const commands = text.commands.filter((each) => each.file === file);
    return commands.length > 0 ? readCommands(page, commands) : readScript(page);
  }),
);

function readScript(page: Page): FileShell | undefined {
  if (!isShellScript(page)) return undefined;
  const shell = page.text;
  const range = { start: 0, end: shell.length };
  const snippet: Snippet = { page, ...range, shell, place: 'script', write: (text) => [{ ...range, text }] };
  return { commands: [], simple: placeSimple(snippet), unplayed: new Set(), forbidden: [] };
}

function readCommands(page: Page, commands: SkillText['commands']): FileShell {
  const frontmatter = readFrontmatter(page.text);
  const isJson = /\.json$/i.test(page.file);
  const strings = isJson ? listJsonSnippets(page) : listYamlSnippets(page, frontmatter);
  const snippets: Snippet[] = [];
  const unplayed = new Set<Snippet>();
  const forbidden: Snippet[] = [];
  for (const command of commands) {
    const isIts = (each: Snippet): boolean =>
      each.shell.trim() === command.text.trim() &&
      page.findLine(each.start) >= command.line &&
      !snippets.includes(each);
    const isHook = isJson || command.line <= countBreaks(frontmatter);
    const snippet = isHook ? strings.find(isIts) : findInMarkdown(page, command, snippets);
    if (snippet) snippets.push(snippet);
    if (snippet && !['instructed', 'conditional'].includes(command.class)) unplayed.add(snippet);
    if (snippet && command.class === 'forbidden') forbidden.push(snippet);
  }
  snippets.sort((a, b) => a.start - b.start);
  const simple = snippets.flatMap(placeSimple);
  const wholes = snippets.map((snippet) => {
    const whole = place(snippet, { start: 0, end: snippet.shell.trimEnd().length, isNeeded: false });
    return simple.find((each) => each.snippet === snippet && each.statement.text === whole.statement.text) ?? whole;
  });
  return { commands: wholes, simple, unplayed, forbidden };
}

const placeSimple = (snippet: Snippet): Placed[] => listSimple(snippet.shell).map((each) => place(snippet, each));

/** The indent of the line on which a statement starts. */
export const readIndent = (shell: string, at: number): string => /^[ \t]*/.exec(readHead(shell, at))?.[0] ?? '';

function place(snippet: Snippet, range: Pick<Placed, 'start' | 'end' | 'isNeeded'>): Placed {
  const { page, shell } = snippet;
  const indent = readIndent(shell, range.start);
  const text = mapLaterLines(shell.slice(range.start, range.end), (line) =>
    line.startsWith(indent) ? line.slice(indent.length) : line,
  );
  const [first, last] = [page.findLine(snippet.start), page.findLine(snippet.end)];
  // A string in JSON has all its lines on one of the file.
  const findLine = (at: number): number => Math.min(first + countBreaks(shell.slice(0, at)), last);
  const statement = { file: page.file, line: findLine(range.start), text, place: snippet.place };
  return { ...range, statement, snippet, lastLine: findLine(range.end) };
}
