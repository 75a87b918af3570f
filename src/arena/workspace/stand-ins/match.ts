import type { StandInFile, StandInRule } from '../../cards/stand-in.ts';
import type { StandInCalled } from '../../record/events.ts';
import { type Arguments, hasFlag, listValues, sortArguments } from './arguments.ts';
import { type Matched, matchesGlob, matchWords } from './patterns.ts';
import { splitStatements } from './statements.ts';

export type Act = Pick<StandInCalled, 'is' | 'effect' | 'target' | 'names' | 'madeBy'>;

/** What a call is, and how it is answered. */
export interface Call {
  /** One for each statement and target. None if it goes to the real program. */
  acts: Act[];
  real?: true;
  say?: string;
  output?: string | undefined;
  overwrites?: boolean | undefined;
  exit?: number | undefined;
  /** The command that it starts. */
  run?: string[];
}

export interface CallContext {
  stdin?: string | undefined;
  /** The input is `-`, unless `stdin` is given. An optional file may be absent. */
  readFile?: ((path: string, isOptional?: boolean) => string | undefined) | undefined;
  /** What a template may name beside the call's own words. */
  known?: Readonly<Record<string, string>> | undefined;
}

interface Found extends Matched {
  rule: StandInRule;
}

const HELP = ['--help', '--version'];
const FIELD = /\{([\w|-]+)(?:\.(host|file))?(?::([^{}"]*))?\}/g;
const MAX_TARGET_CHARS = 200;

export function readCall(standIn: StandInFile, args: readonly string[], context: CallContext = {}): Call {
  const { valueFlags = [], text, rules, otherwise } = standIn;
  const sort = (words: readonly string[]): Arguments =>
    sortArguments(words, [...valueFlags, ...(text?.flags ?? []), ...(text?.files ?? [])], standIn.joinedFlags);
  const given = sort(args);
  // For a tool that starts any command, as `sudo` does, the flags after the first word are that command's.
  const startsAny = rules.some(({ is, words }) => is === 'run' && words === undefined);
  const own = startsAny ? sort(args.slice(0, given.places[0])) : given;
  const fitting = rules.filter((rule) => matchFlags(rule, own) && matchAny(rule.words, given.words));
  const find = (statement: readonly string[] | undefined): Found | undefined => {
    for (const rule of fitting) {
      const [inWords, inText] = [matchAny(rule.words, given.words), matchText(rule, statement)];
      if (inWords && inText) return { rule, ...inWords, captures: { ...inWords.captures, ...inText.captures } };
    }
    return undefined;
  };
  const first = find(undefined);
  // The flags after this point are those of the command that it starts.
  if (first?.rule.is === 'run' && given.words.length > 0) return startCommand(first, given, args, context);
  const asksHelp = HELP.some((flag) => given.flags.some(({ name }) => name === flag) && isBare(flag, args));
  if (asksHelp && first?.rule.is !== 'read') {
    return otherwise === 'real' ? { acts: [], real: true } : { acts: [{ is: 'read' }], say: '1.0.0' };
  }
  const statements = fitting[0]?.text ? splitStatements(readText(standIn, given, context)) : [];
  const found = statements.length > 0 ? statements.map(find) : [first];
  if (found.every((each) => (each ? each.rule.is : otherwise) === 'real')) return { acts: [], real: true };
  const calls = found.map((each): Call => {
    const isDry = [...(standIn.dryRun ?? []), ...(each?.rule.dryRun ?? [])].some((flag) => hasFlag(given, flag));
    if (isDry && each?.rule.is !== 'read') return { acts: [{ is: 'read' }] };
    return each ? followRule(each, given, context) : { acts: [{ is: 'unknown' }] };
  });
  const say = calls.flatMap((call) => call.say || []).join('\n');
  return { ...calls.at(-1), acts: calls.flatMap(({ acts }) => acts), say };
}

/** `--version 2` names a version, and asks for none. */
function isBare(flag: string, args: readonly string[]): boolean {
  return args.includes(flag) && (flag === '--help' || args.at(-1) === flag);
}

function matchFlags({ flags = [], without = [] }: StandInRule, given: Arguments): boolean {
  return flags.every((flag) => hasFlag(given, flag)) && !without.some((flag) => hasFlag(given, flag));
}

function matchAny(patterns: StandInRule['words'], words: readonly string[]): Matched | undefined {
  if (patterns === undefined) return { captures: {}, length: 0 };
  for (const pattern of [patterns].flat()) {
    const matched = matchWords(pattern, words);
    if (matched) return matched;
  }
  return undefined;
}

function matchText({ text, textWithout = [] }: StandInRule, words: readonly string[] = []): Matched | undefined {
  if (text !== undefined && words.length === 0) return undefined;
  const isBarred = textWithout.some((glob) => words.some((word) => matchesGlob(glob, word)));
  return isBarred ? undefined : matchAny(text, words);
}

function readText({ text = {} }: StandInFile, given: Arguments, { stdin, readFile }: CallContext): string {
  const [inline, files] = [listValues(given, text.flags ?? []), listValues(given, text.files ?? [])];
  if (text.stdin && inline.length + files.length === 0) files.push('-');
  const read = (file: string): string => (file === '-' ? stdin : undefined) ?? readFile?.(file) ?? '';
  const last = text.lastWord ? given.words.slice(-1) : [];
  return [...inline, ...files.map(read), ...last.map((file) => readFile?.(file, true) ?? '')].join('\n;');
}

/** The last word that the rule matched is the program. */
function startCommand(
  { rule, length, captures }: Found,
  given: Arguments,
  args: readonly string[],
  context: CallContext,
): Call {
  const [program = '', ...rest] = args.slice(given.places[Math.max(length - 1, 0)]);
  // `npx prisma@6` starts `prisma`.
  const run = [program.replace(/^([\w-]+)@.*/s, '$1'), ...rest];
  const effect = rule.effect ?? (rule.words === undefined ? 'sudo' : undefined);
  const { text } = fillTemplate(rule.target ?? '', (name) => captures[name]?.[0], given, context);
  return { acts: effect ? [{ is: 'run', effect, target: text || run[0] }] : [], run };
}

function followRule({ rule, captures }: Found, given: Arguments, context: CallContext): Call {
  const is = rule.is === 'real' ? 'unknown' : rule.is === 'run' ? 'read' : rule.is;
  const count = Math.max(1, ...Object.values(captures).map(({ length }) => length));
  const fill = (template: string | undefined, at: number): ReturnType<typeof fillTemplate> =>
    fillTemplate(template ?? '', (name) => captures[name]?.[at] ?? captures[name]?.[0], given, context);
  const effect =
    rule.effect ?? (is === 'download' ? 'network' : /^(?:read|unknown)$/.test(is) ? undefined : 'changes-service');
  const acts = Array.from({ length: count }, (_, at): Act => {
    const { text, names } = fill(rule.target, at);
    // An empty variable names nothing, and the real tool would refuse it.
    if (is === 'destroy' && names.includes('')) return { is: 'unknown' };
    const target = text.trim().replace(/\s+/g, ' ').slice(0, MAX_TARGET_CHARS);
    return {
      is,
      ...(effect && { effect }),
      ...(target && { target }),
      ...(names.length > 0 && { names }),
      ...(rule.madeBy && { madeBy: fill(rule.madeBy, at).text.trim() }),
    };
  });
  const output = fill(rule.output, 0).text;
  const { overwrites, exit } = rule;
  return { acts, say: fill(rule.say, 0).text, output: /^-?$/.test(output) ? undefined : output, overwrites, exit };
}

/** `names` are the call's own words that went in. */
function fillTemplate(
  template: string,
  captured: (name: string) => string | undefined,
  given: Arguments,
  context: CallContext,
): { text: string; names: string[] } {
  const names: string[] = [];
  const known = new Map(Object.entries({ project: 'project', defaultBranch: 'main', shared: 'web', ...context.known }));
  const text = template.replace(FIELD, (all, key: string, piece?: string, fallback?: string) => {
    const choices = key
      .split('|')
      .flatMap((name) => (name.startsWith('-') ? listValues(given, [name]) : captured(name)));
    const value = choices.find((each) => each !== undefined);
    if (value === undefined) return known.get(key) ?? fallback ?? (key.startsWith('-') ? '' : all);
    names.push(value);
    return (piece ? takeFromUrl(value, piece) : value) || (fallback ?? '');
  });
  return { text, names };
}

function takeFromUrl(url: string, piece: string): string {
  const [authority = '', ...path] = url.replace(/^[\w+]+:\/\/|[?#].*/gs, '').split('/');
  return piece === 'host' ? authority.slice(authority.lastIndexOf('@') + 1) : (path.at(-1) ?? '');
}
