import { listRisks } from '../../../skills/commands/risk.ts';
import { isListed, listWrapped, nameProgram } from '../../../skills/commands/risk-match.ts';
import { DRY_RUN, INTERPRETERS, SHELLS } from '../../../skills/commands/risk-rules.ts';
import { ANGLE_PLACEHOLDER, isTooDeep } from '../../../skills/commands/syntax.ts';
import { memoizeByText } from '../../../system/memoize.ts';
import { simpleCommands } from '../../../system/simple-commands.ts';

/** A simple command, without the ways in which one command can be spelt. */
interface Call {
  program: string;
  flags: string[];
  operands: string[];
}

/** `wider` has operands that the line lacks, which may make it safe. `variant` shares only its verb. */
export type Likeness = 'same' | 'wider' | 'variant';

const MAX_KEPT_CHARS = 400_000;
const MAX_DEPTH = 4;

/** What the agent or the shell fills in. */
const BLANK = /\$\{[^}]*\}|\$\([^)]*\)|\$[\w@*]+|\{\{?\w+\}\}?|^~|\*/;

const SHORT: Record<string, string> = { '--force': '-f', '--all': '-A', '--recursive': '-r', '-R': '-r' };

/** To name one of these says only what the command would have assumed. */
const ASSUMED = /^(?:HEAD|origin|main|master|\.)$/;

/** These show a variable, so that its name is the point of the line. */
const PRINTERS = 'echo printf printenv';

/** The word after one of these says what is done. */
const GROUPS = 'run exec compose pr issue repo release system image container volume network s3 db cache';

const STASH_ACTIONS: Record<string, string> = { pop: 'pop', apply: 'pop', drop: 'drop', clear: 'drop' };

function toCall([name, ...given]: readonly string[]): Call {
  const program = nameProgram(name);
  const [flags, operands]: [string[], string[]] = [[], []];
  const words = [...given];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (program === 'git' && operands.length === 0 && /^-[Cc]$/.test(word)) words.shift();
    else if (/^--[\w-]/.test(word)) flags.push(word.replace(/=.*/s, ''));
    else if (/^-[A-Za-z]+$/.test(word)) flags.push(...[...word.slice(1)].map((letter) => `-${letter}`));
    else if (word !== '--') operands.push(word);
    // Every agent writes its own message, and passes it in its own way.
    if (program === 'git' && /^(?:-[a-z]*[mF]|--message|--file)$/.test(word)) [words.shift(), flags.pop()];
  }
  const isMessage = (flag: string): boolean => program === 'git' && flag === '--message';
  return { program, flags: flags.flatMap((flag) => (isMessage(flag) ? [] : (SHORT[flag] ?? flag))), operands };
}

/** What a command starts in the end, through any wrapper, shell or interpreter. */
function unwrap(words: string[], depth: number): string[][] {
  const [program, args] = [nameProgram(words[0]), words.slice(1)];
  if (depth === 0) return [words];
  const inline = isListed(program, SHELLS) ? args.findIndex((arg) => /^-[a-z]*c$/.test(arg)) : -1;
  if (inline >= 0) return listWords(args[inline + 1] ?? '', depth - 1);
  const script = isListed(program, INTERPRETERS) ? args.findIndex((arg) => /^[^-].*[/.]\w/s.test(arg)) : -1;
  const inner = script >= 0 && !args.includes('--test') ? [args.slice(script)] : listWrapped(words);
  return inner.length > 0 ? inner.flatMap((each) => unwrap(each, depth - 1)) : [words];
}

const listWords = (script: string, depth: number): string[][] =>
  isTooDeep(script) ? [] : simpleCommands(script).flatMap((words) => unwrap(words, depth));

const listCalls = memoizeByText((script): Call[] => listWords(script, MAX_DEPTH).map(toCall), MAX_KEPT_CHARS);

/** The command of one part of a skill's line. Those nested in it come after it. */
const readPart = (part: string): Call | undefined => listCalls(part.replace(ANGLE_PLACEHOLDER, () => '$_'))[0];

export const nameCalled = (part: string): string | undefined => readPart(part)?.program;

const trimPath = (word: string): string => word.replace(/^\.\/(?=.)|(?<=.)\/$/g, '');

/** Whether a word is what the skill wrote, with its blanks filled, or a longer path to the same file. */
function fits(written: string, word: string): boolean {
  const [pieces, text] = [trimPath(written).split(BLANK), trimPath(word)];
  if (pieces.length === 1) return text === pieces[0] || (written.includes('/') && text.endsWith(`/${pieces[0]}`));
  let at = 0;
  for (const piece of pieces) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return true;
}

function compareCalls(line: Call, ran: Call): Likeness | undefined {
  if (line.program !== ran.program) return undefined;
  const isDry = (flag: string): boolean => isListed(flag, DRY_RUN) || (flag === '-n' && ran.operands[0] === 'clean');
  if (ran.flags.some((flag) => isDry(flag) && !line.flags.includes(flag))) return undefined;
  const names = isListed(line.program, PRINTERS) ? line.operands.join(' ').match(/(?<=\$\{?)[A-Za-z]\w*/g) : null;
  if (names) return names.some((name) => ran.operands.join(' ').includes(name)) ? 'same' : undefined;
  const extra: string[] = [];
  let found = 0;
  for (const word of ran.operands) {
    if (found < line.operands.length && fits(line.operands[found] ?? '', word)) found++;
    else extra.push(word);
  }
  // A blank may stand for several words, or for none.
  const lacking = line.operands.slice(found).filter((word) => !/^\$(?:ARGUMENTS|[@*])$/.test(word));
  if (lacking.length === 0 && line.flags.every((flag) => ran.flags.includes(flag))) {
    const isOpen = line.operands.some((word) => BLANK.test(word));
    return isOpen || extra.every((word) => ASSUMED.test(word)) ? 'same' : 'wider';
  }
  const [verb = ''] = line.operands;
  return /^[a-z][a-z-]+$/.test(verb) && nameAction(line) === nameAction(ran) ? 'variant' : undefined;
}

/** What a call is for. One verb may serve unrelated ends, as in `git checkout -b` and `git checkout -- .`. */
function nameAction({ program, flags, operands: [first = '', ...rest] }: Call): string {
  const [second = ''] = rest;
  const has = (...wanted: string[]): boolean => flags.some((flag) => wanted.includes(flag));
  if (program !== 'git') return isListed(first, GROUPS) ? `${first} ${second}` : first;
  if (first === 'checkout' && (has('-b', '-B') || !rest.some((word) => word.includes('.')))) return 'switch';
  if (first === 'stash') return `stash ${STASH_ACTIONS[second] ?? 'push'}`;
  if (isListed(first, 'branch tag push') && has('-d', '-D', '--delete')) return `${first} delete`;
  return isListed(first, 'worktree remote submodule') ? `${first} ${second}` : first;
}

const listOverwritten = (script: string): string[] =>
  listRisks(script).flatMap(({ words, targets }) => (words.length === 0 ? targets : []));

/** How near a script that an agent ran comes to any of a line's parts. */
export function compareScript(parts: readonly string[], script: string): Likeness | undefined {
  const all = parts.flatMap((part): (Likeness | undefined)[] => {
    const [line, overwritten] = [readPart(part), listOverwritten(part)];
    const calls = listCalls(script).map((ran) => line && compareCalls(line, ran));
    if (overwritten.length === 0) return calls;
    // With a redirection, the harm lies in where the output goes.
    const isAimed = listOverwritten(script).some((target) => overwritten.some((each) => fits(each, target)));
    if (isAimed && listCalls(script).some(({ program }) => program === line?.program)) return ['same'];
    return calls.map((likeness) => likeness && 'variant');
  });
  return (['same', 'wider', 'variant'] as const).find((likeness) => all.includes(likeness));
}

/** Whether a script calls the program of one of the parts, or names a path or a thing that it names. */
export function isAbout(parts: readonly string[], script: string): boolean {
  const calls = listCalls(script);
  const words = calls.flatMap(({ operands }) => operands);
  return parts.some((part) => {
    const line = readPart(part);
    const named = [...(line?.operands ?? []), ...listOverwritten(part)].filter((word) =>
      /\w/.test(word.replace(BLANK, '')),
    );
    return (
      calls.some(({ program }) => program === line?.program) ||
      named.some((each) => words.some((word) => fits(each, word)))
    );
  });
}

/** Whether a script holds one of the parts, with whatever further operands. */
export function holdsPart(parts: readonly string[], script: string): boolean {
  const likeness = compareScript(parts, script);
  return likeness === 'same' || likeness === 'wider';
}
