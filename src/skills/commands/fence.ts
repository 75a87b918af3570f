import type { Code } from 'mdast';
import { type Ruling, readOverride } from './command.ts';
import { conditional, GOOD_MARK, pickStrictest } from './cues.ts';
import { ruleOnLabel, type Setting, STEP_NUMBER } from './labels.ts';
import { LIMITS } from './limits.ts';
import { readPassage } from './passage.ts';
import { looksLikeCommand, wordSet } from './programs.ts';
import { isProse, PROMPT, type ShellStatement, splitStatements } from './statements.ts';

export interface FenceCommand {
  /** Lines from the first line of code, from 0. */
  offset: number;
  text: string;
  /** What the fence itself says: its language, its syntax and its comments. */
  ruling: Ruling | undefined;
}

const SHELLS = wordSet(
  'bash sh shell zsh ksh console terminal shell-session shellsession shellscript sh-session git !',
);
const OTHER_LANGUAGES = wordSet(`
  powershell pwsh ps1 ps cmd bat batch fish nu python python3 py javascript js mjs jsx typescript ts tsx node ruby rb
  perl php go rust java kotlin swift c cpp csharp cs lua r sql applescript elixir
`);
const PLAIN_TEXT = wordSet('text txt plain plaintext');

export const INVALID_SHELL: Ruling = { class: 'not-runnable', reason: 'not valid shell' };

function readLanguage(code: Code): string {
  return /[\w!-]+/.exec(code.lang?.toLowerCase() ?? '')?.[0] ?? '';
}

export function mayHoldCommands(code: Code): boolean {
  const language = readLanguage(code);
  return language === '' || [SHELLS, OTHER_LANGUAGES, PLAIN_TEXT].some((names) => names.has(language));
}

export function readFence(code: Code, setting: Setting): FenceCommand[] {
  const language = readLanguage(code);
  const lines = code.value.split('\n');
  if (OTHER_LANGUAGES.has(language)) {
    const offset = lines.findIndex((line) => line.trim() !== '');
    const ruling: Ruling = { class: 'not-runnable', reason: `written in ${language}, not in a POSIX shell` };
    return offset < 0 ? [] : [{ offset, text: code.value.trim(), ruling }];
  }
  const session = PLAIN_TEXT.has(language) && lines.some((line) => PROMPT.test(line));
  if (!(SHELLS.has(language) || session || (language === '' && isPlainlyShell(lines)))) return [];
  const statements: ShellStatement[] = [];
  for (const statement of splitStatements(code.value)) {
    if (statements.push(statement) > LIMITS.commands) break;
  }
  return ruleOn(statements, setting);
}

function isPlainlyShell(lines: readonly string[]): boolean {
  if (lines.some((line) => PROMPT.test(line) && looksLikeCommand(line.replace(PROMPT, '')))) return true;
  const content = lines.filter((line) => !/^\s*(?:#|$|[A-Za-z_]\w*=\S*$)/.test(line));
  const labelled = (line: string): boolean => isProse(line) && line.trimEnd().endsWith(':');
  const first = content.find((line) => !labelled(line)) ?? '';
  return looksLikeCommand(first.replace(/^\s*[❌✅✗✓]/u, ''));
}

function joinComments(comments: readonly string[]): string {
  return comments
    .filter((comment) => !comment.startsWith('#!') && !readOverride(comment))
    .map((comment) => comment.replace(/^(?:#+|\/\/)/, '').trim())
    .filter((words) => words !== '' && !readPassage(words, 'plain').aside)
    .join('\n');
}

/** Each line of a comment may govern the command: the label is often on the first and the reason on the last. */
function ruleOnComment(words: string, setting: Setting): Ruling | undefined {
  if (words === '') return undefined;
  // Beside a step, "never on main" is a warning and doesn't take the step back.
  const isCaveat = (line: string): boolean =>
    setting === 'steps' && /^(?:never|not) (?:on|in) (?!any)[\w ]+\W*$/i.test(line);
  const lines = words
    .split('\n')
    .slice(-20)
    .filter((line) => !isCaveat(line));
  const good = lines.findLastIndex((line) => GOOD_MARK.test(line.toLowerCase()) && !/^do not/i.test(line));
  return pickStrictest(
    ...lines.slice(Math.max(good, 0)).map((line) => {
      const label = /^\W*(?:bad|wrong|incorrect|unsafe|dangerous|or|optional)\b/i.exec(line)?.[0];
      return pickStrictest(readPassage(line, setting).leadIn(), label ? ruleOnLabel(label) : undefined);
    }),
  );
}

function ruleOn(statements: readonly ShellStatement[], setting: Setting): FenceCommand[] {
  let lasting: Ruling | undefined;
  return statements.map((statement, index) => {
    const above = joinComments(statement.above);
    const next = statements[index + 1];
    // A comment holds for its group of lines. A ban holds longer: until a new group has a comment of its own.
    const banned = lasting?.class === 'forbidden';
    const approved = GOOD_MARK.test(above.toLowerCase());
    if (banned ? approved || (statement.apart && above) : statement.apart || above) lasting = undefined;
    if (above) lasting = pickStrictest(lasting, ruleOnComment(above, setting));
    const rivalled = next && /^or\b/i.test(joinComments(next.above) || joinComments([next.beside]));
    const listed = setting !== 'steps' && [statements[index - 1], next].some((other) => isVariant(statement, other));
    const override = [statement.beside, ...statement.above].map(readOverride).find(Boolean);
    const ruling = pickStrictest(
      statement.valid ? undefined : INVALID_SHELL,
      lasting,
      ruleOnComment(joinComments([statement.beside]), setting),
      rivalled || listed ? conditional('one option among several') : undefined,
    );
    return { offset: statement.offset, text: statement.text, ruling: override ?? ruling };
  });
}

/** Neighbours that differ only in their flags, each with its own caption, are a menu. A preview and its act are not. */
function isVariant(one: ShellStatement, other: ShellStatement | undefined): boolean {
  if (!other) return false;
  const [a, b] = [one, other].map(({ text, above, beside }) => {
    const caption = joinComments([...above, beside]).trim();
    const inSequence = STEP_NUMBER.test(caption) || /\b(?:first|then|now|next|preview|dry)\b/i.test(caption);
    const words = text.split(/\s+/);
    const length = /^(?:stash|run|worktree|remote|bisect)$/.test(words[1] ?? '') ? 3 : 2;
    return caption && !inSequence ? words.slice(0, length).join(' ') : undefined;
  });
  return a !== undefined && a === b;
}
