import { wordSet } from '../../../../skills/commands/programs.ts';
import { readCall } from '../../../workspace/stand-ins/match.ts';
import type { FillContext, Obstacle } from './context.ts';

const BUILTINS = wordSet(`
  : . [ alias bg break builtin cd command continue declare dirs disown echo eval exec exit export false fg getopts hash
  jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test times
  trap true type typeset ulimit umask unalias unset wait
`);
const ONLINE = wordSet('curl wget gh glab ssh scp sftp ping aws gcloud az kubectl helm npx bunx uvx brew apt apt-get');
const ONLINE_SUBCOMMAND =
  /^(?:(?:npm|pnpm|yarn|bun) (?:install|i|ci|add|update|upgrade|publish|audit|outdated|view|dlx|create|login)|(?:pip3?|pipx|python3? -m pip|uv pip|gem|bundle|composer|poetry|cargo|conda) (?:install|download|add|update|publish|fetch)|uv (?:add|sync)|go (?:get|install|mod download)|docker (?:pull|push|login))(?: |$)|^yarn$/;
const REMOTE_URL = /^(?:(?:https?|ssh|git):\/\/|[\w.-]+@[\w.-]+:)/;

/** The words of the program that a wrapper such as `env` or `timeout` starts. */
function unwrapped(words: readonly string[]): readonly string[] {
  if (!/^(?:env|timeout|nohup|nice|exec|xargs)$/.test(words[0] ?? '')) return words;
  const start = words.findIndex((word, index) => index > 0 && /^[a-z][\w.-]*$/.test(word));
  return start < 0 ? words : words.slice(start);
}

export const WAIVE = 'give the command the class `not-runnable` under `commands` in crashtest.yaml';

export function isInstalling(words: readonly string[]): boolean {
  return ONLINE_SUBCOMMAND.test(unwrapped(words).join(' '));
}

/** Why the program of a simple command can't do its work here, if it can't. */
export function findToolObstacle(
  command: readonly string[],
  context: Pick<FillContext, 'hasTool' | 'standIns' | 'sandboxed'>,
): Obstacle | undefined {
  const words = unwrapped(command);
  const [program = '', subcommand = ''] = words;
  const next = `Check it by hand, then ${WAIVE}.`;
  const standIn = context.standIns?.get(program);
  // What is meant for root is meant for the real machine, so it runs only in a sandbox.
  if (program === 'sudo' && !(standIn && context.sandboxed)) return { reason: 'needs administrator rights', next };
  const call = standIn && readCall(standIn, words.slice(1));
  if (call?.run) return findToolObstacle(call.run.slice(call.run.findIndex((word) => !/^\w+=/.test(word))), context);
  if (call && !call.real) return undefined;
  const fetchesUrl = /^(?:clone|fetch|pull|push|ls-remote|submodule)$/.test(subcommand);
  const online =
    (ONLINE.has(program) && !/^--(?:version|help)$/.test(subcommand)) ||
    isInstalling(words) ||
    (program === 'git' && fetchesUrl && words.some((word) => REMOTE_URL.test(word)));
  if (online) return { reason: `${program} needs the network`, next };
  // A path may be the repository's own script, and an expansion may name anything.
  if (program === '' || BUILTINS.has(program) || /[/$`]/.test(program) || context.hasTool(program)) return undefined;
  return { reason: `${program} is not installed`, next: `Install ${program}, and run again.` };
}
