import { homedir } from 'node:os';
import { join, posix, resolve } from 'node:path';
import { decodeText } from '../evidence/text.ts';
import { readRegular, realPath } from '../system/files.ts';
import { tryGit } from '../system/git.ts';
import { run } from '../system/process.ts';
import { MAX_IGNORE_BYTES } from './limits.ts';
import { withFolders } from './names.ts';

/** What a working tree's repository adds to its `.gitignore` files. */
export interface Repository {
  /** The user's own ignore file, and then `info/exclude`. */
  excludes: string[];
  ignoreCase: boolean;
  /** Whether git tracks this file, or any file in this folder. */
  tracks(path: string): Promise<boolean>;
}

/** Where git fails or is missing, nothing counts as tracked, so more is left out and never less. */
export async function openRepository(top: string): Promise<Repository> {
  const { PATH = '', XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = process.env;
  // Naming it spares the check of its owner, which fails in many containers.
  const GIT_DIR = join(top, '.git');
  const said = (result: Promise<{ stdout: Buffer }>): Promise<string> =>
    result.then(
      ({ stdout }) => stdout.toString(),
      () => '',
    );
  const ask = (...args: string[]): Promise<string> => said(tryGit(args, { cwd: top, env: { GIT_DIR } }));
  // This one call reads the user's configuration. It runs no program that a configuration could name.
  const own = { ...(XDG_CONFIG_HOME && { XDG_CONFIG_HOME }), ...(GIT_CONFIG_GLOBAL && { GIT_CONFIG_GLOBAL }) };
  const query = ['config', '--type=path', '--get-regexp', '^core\\.(excludesfile|ignorecase)$'];
  const [config, exclude] = await Promise.all([
    said(run('git', query, { cwd: top, env: { PATH, GIT_DIR, HOME: homedir(), ...own } })),
    ask('rev-parse', '--git-path', 'info/exclude'),
  ]);
  const settings = new Map([...config.matchAll(/^core\.(\w+) (.*)$/gm)].map(([, key, value]) => [key, value]));
  const files = [
    settings.get('excludesfile') ?? join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore'),
    exclude.trimEnd() || '.git/info/exclude',
  ].flatMap((file) => realPath(resolve(top, file)) ?? []);
  let tracked: Promise<Set<string>> | undefined;
  return {
    excludes: files.map((file) => decodeText(readRegular(file, MAX_IGNORE_BYTES))),
    ignoreCase: settings.get('ignorecase') === 'true',
    async tracks(path) {
      tracked ??= ask('ls-files', '-z').then((listing) => withFolders(listing.normalize().split('\0')));
      return (await tracked).has(posix.relative(top, path).normalize());
    },
  };
}
