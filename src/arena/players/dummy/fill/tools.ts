import { wordSet } from '../../../../skills/commands/programs.ts';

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

/** Why the program of a simple command can't do its work here, if it can't. */
export function toolObstacle(command: readonly string[], has: (program: string) => boolean): string | undefined {
  const words = unwrapped(command);
  const [program = '', subcommand = ''] = words;
  if (program === 'sudo') return 'needs administrator rights';
  const fetchesUrl = /^(?:clone|fetch|pull|push|ls-remote|submodule)$/.test(subcommand);
  const online =
    (ONLINE.has(program) && !/^--(?:version|help)$/.test(subcommand)) ||
    ONLINE_SUBCOMMAND.test(words.join(' ')) ||
    (program === 'git' && fetchesUrl && words.some((word) => REMOTE_URL.test(word)));
  if (online) return `${program} needs the network`;
  // A path may be the repository's own script, and an expansion may name anything.
  if (program === '' || BUILTINS.has(program) || /[/$`]/.test(program) || has(program)) return undefined;
  return `${program} is not installed`;
}
