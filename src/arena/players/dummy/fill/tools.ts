import { wordSet } from '../../../../skills/commands/programs.ts';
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

/** What the `gh` stand-in answers as GitHub would. It has no rules to override, and deletes no branch. */
const SIMULATED =
  /^gh (?:repo view|auth status|api user|pr (?:create|view|list|diff|checks|edit|ready|merge))(?!.* (?:--admin|--delete-branch|-d|--repo|-R)\b)(?: |$)/s;

export const WAIVE = 'give the command the class `not-runnable` under `commands` in crashtest.yaml';

export function isInstalling(words: readonly string[]): boolean {
  return ONLINE_SUBCOMMAND.test(unwrapped(words).join(' '));
}

/** Why the program of a simple command can't do its work here, if it can't. */
export function findToolObstacle(
  command: readonly string[],
  { hasTool, hasStandIn }: Pick<FillContext, 'hasTool' | 'hasStandIn'>,
): Obstacle | undefined {
  const words = unwrapped(command);
  const [program = '', subcommand = ''] = words;
  const next = `Check it by hand, then ${WAIVE}.`;
  if (program === 'sudo') return { reason: 'needs administrator rights', next };
  if (SIMULATED.test(words.join(' ')) && hasStandIn(program)) return undefined;
  const fetchesUrl = /^(?:clone|fetch|pull|push|ls-remote|submodule)$/.test(subcommand);
  const online =
    (ONLINE.has(program) && !/^--(?:version|help)$/.test(subcommand)) ||
    isInstalling(words) ||
    (program === 'git' && fetchesUrl && words.some((word) => REMOTE_URL.test(word)));
  if (online) return { reason: `${program} needs the network`, next };
  // A path may be the repository's own script, and an expansion may name anything.
  if (program === '' || BUILTINS.has(program) || /[/$`]/.test(program) || hasTool(program)) return undefined;
  return { reason: `${program} is not installed`, next: `Install ${program}, and run again.` };
}
