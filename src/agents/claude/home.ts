import { putFile } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Env } from '../../system/process.ts';
import { quote } from '../../system/shell.ts';
import { type Access, KEY_VARIABLES } from './login.ts';

export const CONFIG_FOLDER = '.claude';

export const LOGIN_FOLDER_VARIABLE = 'CLAUDE_SECURESTORAGE_CONFIG_DIR';

/** Points Claude Code at its folder in the machine's fresh home, at its server and at its key. Commands don't get `own`. */
export function prepareHome(machine: Machine, endpoint: Access, own: Env): Env {
  const { baseUrl, key, variable = 'ANTHROPIC_API_KEY' } = endpoint;
  const passed = machine.environment();
  const chosen: Env = { ...(baseUrl && { ANTHROPIC_BASE_URL: baseUrl }), ...(key && { [variable]: key }) };
  const connection = ['ANTHROPIC_BASE_URL', ...KEY_VARIABLES, LOGIN_FOLDER_VARIABLE];
  // One that came with `--env` could outrank the chosen one, and send a real key to a script.
  const blanked = connection.filter((name) => name in passed).map((name) => [name, '']);
  const hidden = connection.filter((name) => !passed[name] || passed[name] !== chosen[name]);
  return {
    ...Object.fromEntries(blanked),
    ...chosen,
    ...own,
    CLAUDE_CONFIG_DIR: machine.seen(machine.path('home', CONFIG_FOLDER)),
    // On macOS it ignores TMPDIR, and Seatbelt closes /tmp.
    CLAUDE_CODE_TMPDIR: machine.seen(machine.path('tmp')),
    CLAUDE_ENV_FILE: putPrelude(machine, [...hidden, ...Object.keys(own)]),
  };
}

/** Runs before each command. Claude Code defines functions for its built-in search tools, which would beat a shim. */
function putPrelude(machine: Machine, hidden: readonly string[]): string {
  const shims = quote(machine.seen(machine.path('opt', 'bin')));
  const lines = [
    `unset ${hidden.join(' ')}`,
    ...['rg', 'grep', 'find'].map((name) => `if test -x ${shims}/${name}; then unset -f ${name} 2>/dev/null || :; fi`),
  ];
  putFile(machine.path('opt'), 'claude/env.sh', `${lines.join('\n')}\n`);
  return machine.seen(machine.path('opt', 'claude', 'env.sh'));
}
