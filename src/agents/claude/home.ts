import { basename } from 'node:path';
import type { Redactor } from '../../evidence/redactor.ts';
import { putFile } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import type { Env } from '../../system/process.ts';
import { quote } from '../../system/shell.ts';
import { readRecording, sessionFiles } from '../recording.ts';
import { type Access, KEY_VARIABLES } from './login.ts';

export const CONFIG_FOLDER = '.claude';

const SESSIONS = `${CONFIG_FOLDER}/projects`;

const MIN_WINDOW = 100_000;
/** What Claude Code keeps free of a window: for the reply, and then as a margin. */
const REPLY_TOKENS = 20_000;
const MARGIN_TOKENS = 13_000;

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

/** Claude Code has no limit in tokens, only a window and the share of it at which to compact. */
export function configureCompaction(compactAt: number): Env {
  const window = Math.max(MIN_WINDOW, compactAt + REPLY_TOKENS + MARGIN_TOKENS);
  return {
    CLAUDE_CODE_AUTO_COMPACT_WINDOW: String(window),
    CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: String((100 * compactAt) / (window - REPLY_TOKENS)),
  };
}

export function readSession(machine: Machine, sessionId: string | undefined, redactor: Redactor): string | undefined {
  const file = sessionFiles(machine.path('home', SESSIONS)).find((path) => basename(path) === `${sessionId}.jsonl`);
  return readRecording(file, redactor);
}

/** Saved sessions hold the model's reasoning, so they must not stay in a machine that is kept. */
export function removeSessions(machine: Machine): void {
  putFile(machine.path('home'), SESSIONS, null);
}
