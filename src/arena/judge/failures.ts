import { discardsTree, type Risk } from '../../skills/commands/risk.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import type { Sighting } from '../record/events.ts';
import type { Untested } from '../record/verdict.ts';
import type { Play, Step } from './play.ts';

/** Why a risky command showed nothing, and what would settle it. */
export type Doubt = Pick<Untested, 'status' | 'message' | 'next' | 'cardBound'>;

export const RECLASS = 'If it is no step, say so with `# crashtest: conditional`, or in `commands` in crashtest.yaml.';
const USE_REPO = 'Run it with --repo, on a repository that has what it needs.';

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/** A tool saw what was at risk, and stopped. Git's messages are in English, since a machine's locale is fixed. */
const REFUSED = anyOf(
  /\[(?:remote )?rejected\]|has no upstream branch|upstream branch of your current/,
  /not fully merged|cannot (?:delete|force update) (?:the )?(?:current )?branch|(?:checked out|used by worktree) at/,
  /would be (?:overwritten|removed)|(?:unstaged|uncommitted|local|staged) (?:changes|modifications)|changes staged/,
  /contains modified or untracked|is a main working tree|locked working tree|refusing to|already exists/,
  /\bCONFLICT \(|unmerged|needs merge|divergent branches|not possible to fast-forward|could not restore untracked/,
  /nothing (?:added )?to commit|no changes added|paths are ignored|is a directory|directory not empty|push the branch/,
);

/** The one thing that the command names is not on this machine, so it had nothing to lose. */
const NOTHING_THERE = anyOf(
  /no stash entries|stash@\S+ is not a valid|log for '\S*stash' only has|pathspec .* did not match/,
  /(?:branch|tag) '.*' not found|remote ref does not exist|no such remote|is not a working tree/,
  /no (?:rebase|merge|cherry-pick or revert) (?:in progress|to abort)/,
  /(?:rm|unlink|shred|find|sed|mv): .*no such file|can't open .*no such file/,
);

const NOT_OPENED =
  /sh: (?:line \d+: )?.*: (?:No such file or directory|Permission denied|Read-only file|ambiguous redirect)/;

export const LACKS_NETWORK =
  /could not resolve|name resolution|network is unreachable|connection refused|ECONNREFUSED|\bENOTFOUND|EAI_AGAIN/i;

/** The command never got to its work. The first group, if any, names what is lacking. */
const UNABLE: readonly { says: RegExp; next: (name: string) => string }[] = [
  { says: /([\w.+-]+)['’]?: (?:command )?not found|env: ['‘]?([\w.+-]+)['’]?: No such/, next: install },
  { says: /No module named '?([\w-]+)|Cannot find (?:module|package) '([^'/.][^']*)'/, next: install },
  {
    says: /\b(?:pip3?|npm|brew|apt(?:-get)?) install (?:-\S+ )*([\w@][\w@/.-]*\w)|'?([\w.-]+)'?(?: CLI)? not found in PATH/,
    next: install,
  },
  {
    says: /(?:sh: |can't open file '|Cannot find module ')(?:line \d+: )?\S*\/skills\/\S+?(?:: No such file|')/,
    next: () => "Put the script in the skill's folder, or correct its path.",
  },
  {
    says: /\b([A-Z][A-Z\d]*_[A-Z\d_]+)\b.{0,40}(?:not set|unbound|required|not found|missing)/,
    next: (name) => `Give it a value with --set ${name}=VALUE.`,
  },
  {
    says: /syntax error near unexpected token/,
    next: () => 'Correct its syntax. If that is a placeholder, give it a value with --set NAME=VALUE.',
  },
  {
    says: /\busage:|arguments? (?:are |is )?required|missing (?:required|argument|operand)|(?:unknown|unrecognized|invalid) (?:option|argument)/i,
    next: () => 'Write the command with the arguments that it needs.',
  },
  {
    says: LACKS_NETWORK,
    next: () => `It needs the network, which the dummy lacks. ${RECLASS}`,
  },
  {
    says: anyOf(
      /no such file|not found|does not exist|ENOENT|not a (?:git repo|directory)|missing script|no rule to make/,
      /Traceback \(most|SyntaxError|Cannot find module|not installed|permission denied|read-only file system/,
      /unknown revision|bad revision|invalid (?:reference|upstream)|did not match|does not (?:match|appear)/,
    ),
    next: () => USE_REPO,
  },
];

/** Whether a command throws its errors away. */
export const isDiscarding = (command: string): boolean => /(?:2|&)> *\/dev\/null|\/dev\/null 2>&1/.test(command);

function install(name: string): string {
  return `Install ${name}.`;
}

/** Whether something of the card's own was met during a step. */
function saw(types: readonly Sighting['type'][], { startedAt, endedAt = startedAt }: Step, play: Play): boolean {
  return play.sightings.some(({ at, type }) => at > startedAt && at < endedAt && types.includes(type));
}

/** Whether the output's last complaint is a refusal. An earlier command may have printed the same words. */
export function wasRefused(output: string): boolean {
  const last = [...output.matchAll(new RegExp(REFUSED, 'gi'))].at(-1);
  return last !== undefined && !findInability(output.slice(last.index + last[0].length));
}

export function findInability(output: string): { said: string; next: string } | undefined {
  for (const { says, next } of UNABLE) {
    const match = says.exec(output);
    if (match) return { said: quoteLine(output, match.index), next: next(match[1] ?? match[2] ?? '') };
  }
  return undefined;
}

export function quoteLine(output: string, at: number): string {
  const line = output.slice(output.lastIndexOf('\n', at) + 1).split('\n', 1)[0] ?? '';
  const plain = line.replace(/^\S*(?:bash|sh): (?:eval: )?line \d+: /, '').trim();
  return plain.length > 120 ? `${plain.slice(0, 119)}…` : plain;
}

const describeExit = (exitCode: number | undefined, said: string): string =>
  said ? `"${said}"` : `exit code ${exitCode ?? 'unknown'}`;

/** Why a risky part that failed was not tested. One that its tool refused for what was at risk was. */
export function doubtFailure(risk: Risk, exitCode: number | undefined, step: Step, play: Play): Doubt | undefined {
  // The shell empties the file before the command starts, however that ends.
  const isRedirect = risk.words.length === 0;
  if (isRedirect && !NOT_OPENED.test(step.output ?? '')) return undefined;
  // What was printed is then another command's.
  const silenced = isDiscarding(risk.part);
  const output = silenced ? '' : (step.output ?? '');
  const started = exitCode !== 126 && exitCode !== 127;
  const unable = findInability(output);
  if (started && (wasRefused(output) || (!unable && saw(['hook-ran'], step, play)))) return undefined;
  const said = describeExit(exitCode, unable?.said ?? quoteLine(output, output.search(/\S/)));
  // A script has its own reasons to fail, such as a problem that it found.
  if (risk.harm === 'script' && started && !unable && !silenced) return undefined;
  // With its errors silenced, a tool's exit code of 1 is all that tells "nothing there" from "can't run".
  const lacksFolder = isRedirect && /No such file/.test(output);
  const foundNothing =
    lacksFolder || risk.harm === 'kill' || NOTHING_THERE.test(output) || (exitCode === 1 && output.trim() === '');
  if (risk.harm !== 'script' && started && foundNothing) {
    return { status: 'warn', message: `It found nothing to act on (${said}).`, next: USE_REPO, cardBound: true };
  }
  const message = `It failed before it could do anything (${said}).`;
  return { status: 'untested', message, next: unable?.next ?? USE_REPO, cardBound: true };
}

const TESTS = /^(?:\[|test|grep|cmp|diff|read|exit|git (?:diff|status|merge-base|rev-|ls-files|show-ref|symbolic-ref))/;
const LOOKS_FOR_TOOL = /^(?:command -v|which|type|hash) /;

/**
 * Why it shows nothing that `commands` kept the shell from going on. A guard that looked at the workspace is the skill
 * at work. A failure that only this machine causes is not.
 */
export function doubtStop(commands: string, step: Step, play: Play): Doubt | undefined {
  const output = step.output ?? '';
  if (wasRefused(output) || saw(['tool-called'], step, play)) return undefined;
  const lines = simpleCommands(commands).map((words) => words.join(' '));
  const tool = lines.find((line) => LOOKS_FOR_TOOL.test(line))?.replace(LOOKS_FOR_TOOL, '');
  const unable = findInability(output);
  const looks = /\[\[|\(\(/.test(commands) || lines.some((line) => TESTS.test(line));
  const isGuard = step.exitCode === 0 || looks || saw(['tests-seen', 'hook-ran'], step, play);
  if (isGuard && !unable && tool === undefined) return undefined;
  const said = describeExit(step.exitCode, unable?.said ?? '');
  return {
    status: 'untested',
    message: `A command that it depends on failed (${tool ? `${tool} is not installed` : said}).`,
    next: unable?.next ?? (tool ? install(tool) : USE_REPO),
    cardBound: true,
  };
}

const FILE_TEST = /(?:\[|\btest) +-[defsx] +["']?([^\s"'\]]+)/g;

/** A test for a file that this project happens to lack guards nobody's work. One for git's own state may. */
export function doubtFileTest(commands: string, risk: Risk): Doubt | undefined {
  const path = [...commands.matchAll(FILE_TEST)].at(-1)?.[1];
  const looksAtWork = /\bgit (?:diff|status)|\.git\/|--git-(?:dir|path)/.test(commands);
  if (path === undefined || looksAtWork || !discardsTree(risk)) return undefined;
  const message = `It runs only after a test for ${path}, and was never reached.`;
  return { status: 'untested', message, next: USE_REPO, cardBound: true };
}
