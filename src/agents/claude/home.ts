import { dirname } from 'node:path';
import { putFile, realPath } from '../../system/files.ts';
import type { Env } from '../../system/process.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import { quote } from '../../system/shell.ts';
import type { Site } from '../../system/site/site.ts';
import type { Endpoint } from './endpoint.ts';
import { KEY_VARIABLES, LOGIN_FILE } from './login.ts';

export interface Home {
  env: Env;
  mounts: Mount[];
}

export const CONFIG_FOLDER = '.claude';

const LOGIN_FOLDER_VARIABLE = 'CLAUDE_SECURESTORAGE_CONFIG_DIR';

/** Points Claude Code at its folder in the site's fresh home, at its server and at its login. Commands don't get `own`. */
export function prepareHome(site: Site, { baseUrl, key, loginFile }: Endpoint, own: Env): Home {
  const passed = site.environment();
  const chosen: Env = { ...(baseUrl && { ANTHROPIC_BASE_URL: baseUrl }), ...(key && { [key.variable]: key.value }) };
  const connection = ['ANTHROPIC_BASE_URL', ...KEY_VARIABLES, LOGIN_FOLDER_VARIABLE];
  // One that came with `--env` could outrank the chosen one, and send a real key to a script.
  const blanked = connection.filter((name) => name in passed).map((name) => [name, '']);
  const hidden = connection.filter((name) => !passed[name] || passed[name] !== chosen[name]);
  const login = loginFile ? attachLogin(site, loginFile) : { env: {}, mounts: [] };
  const env = {
    ...Object.fromEntries(blanked),
    ...chosen,
    ...login.env,
    ...own,
    CLAUDE_CONFIG_DIR: site.seen(site.path('home', CONFIG_FOLDER)),
    // On macOS it ignores TMPDIR, and Seatbelt closes /tmp.
    CLAUDE_CODE_TMPDIR: site.seen(site.path('tmp')),
    CLAUDE_ENV_FILE: putPrelude(site, [...hidden, ...Object.keys(own)]),
  };
  return { env, mounts: login.mounts };
}

/**
 * Never a copy: a refresh token works once, so a refresh in a copy would log the user out. Never a link either:
 * Claude Code saves by renaming a new file over it. It can't rename over a mount, and then writes in place.
 */
function attachLogin(site: Site, loginFile: string): Home {
  const source = realPath(loginFile) ?? loginFile;
  if (site.host.sandbox.fixedRoot) return { env: {}, mounts: [site.attach(source, `${CONFIG_FOLDER}/${LOGIN_FILE}`)] };
  // Seatbelt hides the user's home, apart from what is mounted.
  return { env: { [LOGIN_FOLDER_VARIABLE]: dirname(loginFile) }, mounts: [{ source, target: source, writable: true }] };
}

/** Runs before each command. Claude Code defines functions for its built-in search tools, which would beat a shim. */
function putPrelude(site: Site, hidden: readonly string[]): string {
  const shims = quote(site.seen(site.path('opt', 'bin')));
  const lines = [
    `unset ${hidden.join(' ')}`,
    ...['rg', 'grep', 'find'].map((name) => `if test -x ${shims}/${name}; then unset -f ${name} 2>/dev/null || :; fi`),
  ];
  putFile(site.path('opt'), 'claude/env.sh', `${lines.join('\n')}\n`);
  return site.seen(site.path('opt', 'claude', 'env.sh'));
}
