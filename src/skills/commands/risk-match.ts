import { memoizeByText } from '../../system/memoize.ts';
import { DRY_RUN, RISK_RULES, type RiskRule, WRAPPERS } from './risk-rules.ts';

const compileList = memoizeByText((list) => {
  const toPattern = (item: string): string =>
    item === '\\*' ? item : item.replace(/[.+?^$|()[\]{}]/g, '\\$&').replaceAll('*', '.*');
  return new RegExp(`^(?:${list.split(' ').map(toPattern).join('|')})$`, 's');
});

const listRulesFor = memoizeByText((program) => RISK_RULES.filter(({ programs }) => isListed(program, programs)));

/** Whether a word is in a list of the rules. */
export function isListed(word: string, list: string): boolean {
  return compileList(list).test(word);
}

/** `/usr/bin/git` is `git`, and `prisma@latest` is `prisma`. */
export function nameProgram(word = ''): string {
  return word.slice(word.lastIndexOf('/') + 1).replace(/(?<=.)@.*/s, '');
}

/** A file that nobody keeps work in: a device, or a named file in the temporary folder. */
export function isScratch(path: string): boolean {
  const temporary = /^(?:\/tmp|\/var\/tmp|\$TMPDIR|\$\{TMPDIR(?::-\/tmp)?\})\/[\w.-]/;
  const device = /^(?:-|\/dev\/(?:null|std(?:out|err)|tty|fd\/\d+))$/;
  return device.test(path) || (temporary.test(path) && !path.includes('..'));
}

const isFlag = (word = ''): boolean => /^-./.test(word);

/** Tools differ in which flags take a value, so any word after a flag may be one. */
const mayBeValue = (args: readonly string[], at: number): boolean => /^--?[^-=][^=]*$/.test(args[at - 1] ?? '');

export function hasArgument(args: readonly string[], list: string): boolean {
  const letters = (arg: string): string[] => (/^-[A-Za-z]{2,5}$/.test(arg) ? [...arg.slice(1)] : []);
  return args.some((arg) => isListed(arg, list) || letters(arg).some((letter) => isListed(`-${letter}`, list)));
}

/** Where the arguments go on after the words of a verb, if they start with it. */
function skipVerb(args: readonly string[], verb: readonly string[]): number | undefined {
  let [found, skips] = [0, false];
  for (const [at, arg] of args.entries()) {
    if (verb[found] === '...') [found, skips] = [found + 1, true];
    if (isFlag(arg)) continue;
    const wanted = verb[found] ?? '';
    if (isListed(arg, wanted) && !(wanted === '*' && mayBeValue(args, at) && takesValue(args, at))) {
      if (++found === verb.length) return at + 1;
    } else if (!skips && !mayBeValue(args, at)) return undefined;
  }
  return undefined;
}

/** A guess for where any word would do: a cluster such as `-it` takes none, and nor does a flag before the last word. */
const takesValue = (args: readonly string[], at: number): boolean =>
  !/^-(?:[A-Za-z]{2,}|[itT])$/.test(args[at - 1] ?? '') && at < args.length - 1;

export function skipVerbs(args: readonly string[], verbs: string | undefined): number | undefined {
  if (verbs === undefined) return 0;
  return verbs
    .split(', ')
    .map((verb) => skipVerb(args, verb.split(' ')))
    .find((end) => end !== undefined);
}

function listTargets(args: readonly string[], target: NonNullable<RiskRule['target']>): string[] {
  const operands = args.filter((arg) => !isFlag(arg));
  if (target === 'operands') return operands;
  if (target === 'last') return operands.slice(-1);
  const endsIn = (arg = ''): string => (/^-[A-Za-z]+$/.test(arg) ? `-${arg.at(-1)}` : arg);
  return args.filter((_, at) => isListed(endsIn(args[at - 1]), target));
}

/** The rule that a simple command falls under, with the files that it would harm where the rule knows them. */
export function matchRule(words: readonly string[], input: string): { rule: RiskRule; targets: string[] } | undefined {
  const [program, args] = [nameProgram(words[0]), words.slice(1)];
  if (args.some((arg) => isListed(arg, DRY_RUN) && (arg !== '--version' || args.length === 1))) return undefined;
  for (const rule of listRulesFor(program)) {
    if (skipVerbs(args, rule.verbs) === undefined) continue;
    if ((rule.with && !hasArgument(args, rule.with)) || (rule.unless && hasArgument(args, rule.unless))) continue;
    if (rule.says && !rule.says.test(`${words.join(' ')}\n${input}`)) continue;
    const named = rule.target ? listTargets(args, rule.target) : [];
    const targets = named.filter((path) => !isScratch(path));
    // With no operand, `rm` is given its files by `xargs`.
    const isFed = named.length === 0 && rule.target === 'operands' && program !== 'tee';
    if (!rule.target || isFed || targets.length > 0) return { rule, targets };
  }
  return undefined;
}

/** The commands that a simple command may start, such as what follows `sudo` or `find -exec`. */
export function listWrapped(words: readonly string[]): string[][] {
  const [program, args] = [nameProgram(words[0]), words.slice(1)];
  if (isListed(program, 'find fd')) {
    return args.flatMap((arg, at) => (isListed(arg, '-exec -execdir -ok -x -X --exec*') ? [args.slice(at + 1)] : []));
  }
  if (isListed(program, 'python python3*') && args[0] === '-m') return [args.slice(1)];
  // `sudo -l` only says whether the command would be allowed.
  const flags = args.slice(
    0,
    args.findIndex((arg, at) => !arg.startsWith('-') && !/^-[ugU]$/.test(args[at - 1] ?? '')),
  );
  if (program === 'sudo' && flags.some((flag) => /^(?:--list|-[AknS]*l+[AknS]*)$/.test(flag))) return [];
  const wrapper = WRAPPERS.find(
    ({ programs, verbs, unless }) =>
      isListed(program, programs) && skipVerbs(args, verbs) !== undefined && !(unless && hasArgument(args, unless)),
  );
  const wrapped: string[][] = [];
  for (let at = wrapper ? (skipVerbs(args, wrapper.verbs) ?? 0) : args.length; at < args.length; at++) {
    if (/^(?:-|\w+=|[\d.]+[smhd]?$)/.test(args[at] ?? '')) continue;
    wrapped.push(args.slice(at));
    if (!mayBeValue(args, at) || wrapped.length > 3) break;
  }
  return wrapped;
}
