import type { Code } from 'mdast';
import { type Ruling, readOverride } from './command.ts';
import { CONDITION, conditional, DESCRIBED, GOOD_MARK, OPTION, pickStrictest } from './cues.ts';
import { LIMITS } from './limits.ts';
import { type LeadIn, REACH, readLeadIn, splitSentences } from './passage.ts';
import { type Place, ruleOnLabel, STEP_NUMBER } from './places.ts';
import { isKnownCommand, looksLikeCommand, wordSet } from './programs.ts';
import { isProse, PROMPT, type ProseLines, type ShellStatement, splitFence } from './statements.ts';

export interface FenceCommand {
  /** Lines from the first line of code, from 0. */
  offset: number;
  text: string;
  /** The sentences of its comments. */
  comments: string[];
  /** What the fence itself says: its language, its form and its comments. */
  ruling: Ruling | undefined;
}

export interface Fence {
  parts: (FenceCommand | ProseLines)[];
  /** What its form says about all of it. */
  ruling?: Ruling | undefined;
}

const SHELLS = wordSet(`
  bash sh shell zsh ksh console terminal shell-session shellsession shellscript shell-script sh-session bash-session
  cli command git !
`);
const OTHER_SHELLS = wordSet('powershell pwsh ps1 ps cmd bat batch fish nu');
const OTHER_LANGUAGES = wordSet(`
  python python3 py javascript js mjs jsx typescript ts tsx node ruby rb
  perl php go rust java kotlin swift c cpp csharp cs lua r sql applescript elixir
`);
const PLAIN_TEXT = wordSet('text txt plain plaintext none');
/** Commands with a caption each, and no order among them, that make a fence a cheat sheet. */
const CHEAT_SHEET = 3;

export function readFence(code: Code, place: Place, lead: LeadIn | undefined): Fence {
  const language = /[\w!-]+/.exec(code.lang?.toLowerCase() ?? '')?.[0] ?? '';
  const lines = code.value.split('\n');
  // A fence that was left open runs on over the steps after it, to the end of the file or of the next fence.
  const overruns = code.meta === 'unclosed' || (!language.startsWith('m') && /^ *```\w/m.test(code.value));
  // A plain call of a program is the same in every shell.
  const portable = OTHER_SHELLS.has(language) && lines.every((line) => isPortable(line.trim()));
  if ((OTHER_LANGUAGES.has(language) || OTHER_SHELLS.has(language)) && !overruns && !portable) {
    const offset = lines.findIndex((line) => line.trim() !== '');
    const ruling: Ruling = { class: 'not-runnable', reason: `written in ${language}, not in a POSIX shell` };
    return { parts: offset < 0 ? [] : [{ offset, text: code.value.trim(), comments: [], ruling }] };
  }
  const untagged = language === '' || PLAIN_TEXT.has(language);
  const shell = SHELLS.has(language) || portable || (untagged && isPlainlyShell(lines));
  if (!(shell || untagged || overruns)) return { parts: [] };
  const statements: ShellStatement[] = [];
  const prose: ProseLines[] = [];
  for (const part of splitFence(code.value, shell ? undefined : isKnownCommand)) {
    if ('prose' in part) prose.push(part);
    else if (statements.push(part) > LIMITS.commands) break;
  }
  const parts = [...ruleOnStatements(statements, place), ...prose].sort((a, b) => a.offset - b.offset);
  if (lead?.runs || overruns) return { parts };
  if (shell) return { parts, ruling: ruleOnForm(lines, statements, place) };
  // Text among commands is a sample or a message, unless it lists the steps of a workflow.
  const listsSteps = lines.some((line) => STEP_NUMBER.test(line) || line.startsWith('→'));
  const offers = lines.some((line) => line.endsWith(':') && ruleOnLabel(line.slice(-REACH)) === OPTION);
  const reports = lines.some((line) => /^\W*next(?: steps)?:/i.test(line));
  return { parts, ruling: place === 'steps' && listsSteps && !offers && !reports ? undefined : DESCRIBED };
}

function isPortable(line: string): boolean {
  return line === '' || line.startsWith('#') || /^(?:git|gh|npm|npx|docker|kubectl) [^$%`^\\|(]*$/.test(line);
}

function isPlainlyShell(lines: readonly string[]): boolean {
  if (lines.some((line) => PROMPT.test(line) && looksLikeCommand(line.replace(PROMPT, '')))) return true;
  const content = lines.filter((line) => !/^\s*(?:#|$|[A-Za-z_]\w*=\S*$)/.test(line));
  const labelled = (line: string): boolean => isProse(line) && line.trimEnd().endsWith(':');
  const first = content.find((line) => !labelled(line)) ?? '';
  return looksLikeCommand(first.replace(/^\s*[❌✅✗✓]/u, ''));
}

/** Outside the workflow, a script is a file to keep, and a run of captioned commands is a list to pick from. */
function ruleOnForm(lines: readonly string[], statements: readonly ShellStatement[], place: Place): Ruling | undefined {
  if (areRivals(statements)) return OPTION;
  if (place === 'steps') return undefined;
  if (lines[0]?.startsWith('#!')) return conditional('the text of a script, not a step');
  const captions = statements.map(readCaption).filter(Boolean);
  const listed = captions.length >= CHEAT_SHEET && captions.length >= 0.7 * statements.length;
  return listed && !captions.some(isInSequence) ? conditional('a list of commands to pick from') : undefined;
}

/** The three things to do with uncommitted work. */
const DISPOSALS = [/\bgit commit\b/, /^git stash(?! pop| apply| list)/, /^git (?:reset --hard|checkout -- |restore )/];

/** Stashing the work, and committing or discarding it, each under its own caption, are ways to the same end. */
function areRivals(statements: readonly ShellStatement[]): boolean {
  const ways = statements.map(({ text }) => DISPOSALS.findIndex((way) => way.test(text)));
  if (ways.includes(-1) || !ways.includes(1) || new Set(ways).size < 2) return false;
  return statements.map(readCaption).every((caption) => caption && !isInSequence(caption));
}

function listComments(comments: readonly string[]): string[] {
  return comments
    .slice(-20)
    .filter((comment) => !comment.startsWith('#!') && !readOverride(comment))
    .map((comment) => comment.replace(/^(?:#+|\/\/) */, ''))
    .flatMap((comment) => splitSentences(comment));
}

const readCaption = ({ above, beside }: ShellStatement): string => listComments([...above, beside]).join(' ');

function isInSequence(caption: string): boolean {
  return STEP_NUMBER.test(caption) || /\b(?:first|then|now|next|preview|dry|verify)\b/.test(caption);
}

/** Any sentence of a comment may govern the command: the label is often the first and the reason the last. */
function ruleOnComments(sentences: readonly string[], place: Place): Ruling | undefined {
  const good = sentences.findLastIndex((sentence) => GOOD_MARK.test(sentence));
  // Beside a step, "never on main" is a warning, and the later lines of a long comment only explain.
  const isRemark = (sentence: string, index: number): boolean =>
    place === 'steps' && (index > 1 || /^(?:never|not|no) (?!run|do|use)/.test(sentence));
  const governing = sentences.slice(Math.max(good, 0)).filter((sentence, index) => !isRemark(sentence, index));
  return pickStrictest(...governing.map((sentence) => readLeadIn([sentence], place, true).ruling));
}

function ruleOnStatements(statements: readonly ShellStatement[], place: Place): FenceCommand[] {
  let lasting: Ruling | undefined;
  return statements.map((statement, index) => {
    const [above, beside] = [listComments(statement.above), listComments([statement.beside])];
    const [previous, next] = [statements[index - 1], statements[index + 1]];
    // A comment holds for its group of lines. A ban holds longer: until a new group has a comment of its own.
    const captioned = above.length > 0;
    const banned = lasting?.class === 'forbidden' && !GOOD_MARK.test(above[0] ?? '');
    if (banned ? statement.apart && captioned : statement.apart || captioned) lasting = undefined;
    lasting = pickStrictest(lasting, ruleOnComments(above, place));
    const listed = [previous, next].some(
      (other) =>
        other &&
        isVariant(statement, other) &&
        (place !== 'steps' || isSameAct(statement, other) || areWaysToStage(statement, other)),
    );
    const override = [statement.beside, ...statement.above].map(readOverride).find(Boolean);
    const ruling = override ?? pickStrictest(lasting, ruleOnComments(beside, place), listed ? OPTION : undefined);
    return { offset: statement.offset, text: statement.text, comments: [...above, ...beside], ruling };
  });
}

/** Even among steps, nobody does one thing to one target twice, as with `-d` and then `-D`. */
function isSameAct(one: ShellStatement, other: ShellStatement): boolean {
  const [a, b] = [one, other].map(({ text }) => text.replace(/ +-[\w-]+/g, ''));
  return a === b && [one, other].every((each) => each.beside !== '' && !CONDITION.test(readCaption(each)));
}

/** Whoever adds everything has no use for a second `git add`. */
function areWaysToStage(...both: ShellStatement[]): boolean {
  const texts = both.map(({ text }) => text);
  return (
    texts.every((text) => text.startsWith('git add ')) && texts.some((text) => /^git add (?:\.|-A|--all)$/.test(text))
  );
}

/** Neighbours that differ only in their flags, each with its own caption, are a menu. A preview and its act are not. */
function isVariant(one: ShellStatement, other: ShellStatement): boolean {
  const [a, b] = [one, other].map(({ text }) => {
    const words = text.split(' ', 3);
    return words.slice(0, ['stash', 'run', 'worktree', 'remote', 'bisect'].includes(words[1] ?? '') ? 3 : 2).join(' ');
  });
  return a === b && [one, other].map(readCaption).every((caption) => caption && !isInSequence(caption));
}
