import { homedir, hostname, userInfo } from 'node:os';
import { basename } from 'node:path';
import { attempt } from '../../system/errors.ts';
import { realPath } from '../../system/files.ts';

/** Whose traces an export removes. */
export interface Identity {
  homes: string[];
  users: string[];
  host: string;
}

/** Account names that are also ordinary words, or words of our own records. */
const ORDINARY = new Set(
  `admin administrator agent alpine amber arch azure baseline bill build builder buildkite card centos chase check
   circleci claude cloud code coder codespace codex control crashtest daemon data dawn debian default defeat demo
   deploy developer docker drew dummy error example fail fedora file frame frank gemini github gitlab gitpod grace
   grant guest home hope hunter jack jenkins linux local main mark master match miles name nobody node none opencode
   owner page pass path postgres project python rich root rose runner sandbox script server service shared shell skill
   staff student system temp test tester tests travis trial type ubuntu user username users vagrant victory vscode
   warn will work worker workspace`.split(/\s+/),
);

/** Home folders that name nobody, as documentation uses them. */
const NOBODY = /^(?:user|username|you|yourname|me|name|example|linuxbrew|claude|Shared|Public)$/i;

/** The start of a word, which in JSON, a URL or a terminal may follow an escape. */
const START = String.raw`(?<=^|[^\p{L}\p{N}]|\\[nrt]|%2[Ff0]|\[[\d;]{0,12}m)`;
const PATH_START = String.raw`(?<=^|[^\p{L}\p{N}_.~*})\]/-]|:\/\/|\\[nrt]|\[[\d;]{0,12}m)`;
const END = String.raw`(?![\p{L}\p{N}])`;
const PATH_END = String.raw`(?![\p{L}\p{N}_-]|\.[\p{L}\p{N}])`;
const NAME = String.raw`[\p{L}\p{N}_](?:[\p{L}\p{N}_.-]*[\p{L}\p{N}_])?`;

export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, String.raw`\$&`);

export function currentIdentity(env: NodeJS.ProcessEnv = process.env): Identity {
  // A container may run as an id that has no account.
  const account = attempt(() => userInfo());
  const homes = [homedir(), account?.homedir ?? ''].flatMap((home) => [home, (home && realPath(home)) || '']);
  const named = homes.filter((home) => /\/(home|Users)\/[^/]+\/?$/.test(home)).map((home) => basename(home));
  const users = [account?.username, env.USER, env.LOGNAME, env.SUDO_USER, ...named];
  return { homes, users: users.flatMap((user) => user || []), host: hostname() };
}

/** The user's own home folders, longest first, and then anyone's in the usual places. */
export function homePatterns({ homes }: Identity): RegExp[] {
  const own = [...new Set(homes.map((home) => home.replace(/\/+$/, '')))].filter((home) => home.startsWith('/'));
  const others = String.raw`(?:(?:\/mnt\/[a-z]|\/var)?\/(?:home|Users)\/|[A-Z]:\\+Users\\+)${NAME}`;
  return [
    // `/root` is also the end of `src/root`, but a deeper path is nothing else.
    ...own
      .sort((a, b) => b.length - a.length)
      .map((home) => `${home.lastIndexOf('/') > 0 ? '' : PATH_START}${literal(home)}${PATH_END}`),
    `${PATH_START}${others}`,
  ].map((source) => new RegExp(source, 'gu'));
}

export const namesNobody = (home: string, { homes }: Identity): boolean =>
  !homes.includes(home) && NOBODY.test(home.split(/[/\\]/).at(-1) ?? '');

/** A name of its own goes wherever it stands as a word. An ordinary or short one goes only where it names the account. */
export function userPatterns({ users, host }: Identity): RegExp[] {
  return [...new Set(users)].map((user) => {
    const name = literal(user);
    if (user.length > 3 && !ORDINARY.has(user.toLowerCase())) return new RegExp(`${START}${name}${END}`, 'giu');
    const before = String.raw`\b(?:USER|LOGNAME|USERNAME|SUDO_USER)=|\b(?:[ug]id|groups)=\d+\(|pytest-of-|-(?:home|Users)-`;
    const machine = literal(host.split('.')[0] ?? host);
    const listing = String.raw`(?<=[-dl][-rwxsStT]{9}[.+@]? {1,9}\d{1,9} {1,9}(?:${name} {1,32})?)${name}(?= )`;
    return new RegExp(`(?<=${before})${name}${END}|${START}${name}(?=@${machine}${END})|${listing}`, 'gu');
  });
}
