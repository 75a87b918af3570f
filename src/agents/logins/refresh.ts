import { accessSync, constants, existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../system/errors.ts';
import { putFile, removeTree } from '../../system/files.ts';
import { openGateway } from '../../system/network/gateway.ts';
import { checkHost, endpointRule } from '../../system/network/hosts.ts';
import { listenOnLoopback } from '../../system/network/loopback.ts';
import { type Env, run } from '../../system/process.ts';
import { readUserJson } from '../user-files.ts';
import { saveRenewed } from './save.ts';
import { findTokens, isSame, markExpired, pickOwn, type StoredLogin, type Tokens } from './stored.ts';

export interface Job {
  login: StoredLogin;
  /** The tokens to replace. If the file holds others by now, there is nothing to do. */
  stale: Tokens;
  /** The CLI's PATH and certificates. */
  env: Env;
  allowHosts: readonly string[];
}

const TIMEOUT_MS = 120_000;
const POLL_MS = 50;

/** Has the agent's own CLI refresh a copy of the login, and saves the result. The caller holds the locks. */
export async function refresh(job: Job): Promise<void> {
  const { login, stale } = job;
  const contents = readUserJson(login.file);
  if (!contents || !isSame(findTokens(login, contents), stale)) return;
  // No token is spent unless the next one can be saved.
  accessSync(login.file, constants.W_OK);
  const home = mkdtempSync(join(tmpdir(), 'tmp.'));
  const copy = join(home, login.homePath);
  const files = { ...login.refresher.files, [login.homePath]: markExpired(login, pickOwn(login, contents)) };
  for (const [path, text] of Object.entries(files)) putFile(home, path, text);
  const given = findTokens(login, readUserJson(copy));

  const done = new AbortController();
  let unsaved: string | undefined;
  let spent = stale;
  const save = (): void => {
    const renewed = readUserJson(copy);
    const tokens = findTokens(login, renewed);
    if (!renewed || !tokens?.access || isSame(tokens, given) || isSame(tokens, spent)) return;
    try {
      if (!saveRenewed(login, spent, renewed) && existsSync(login.file)) throw new Error('it is not valid JSON');
      [spent, unsaved] = [tokens, undefined];
    } catch (error) {
      unsaved = messageOf(error);
    }
    done.abort();
  };
  const timer = setInterval(save, POLL_MS);
  try {
    await runRefresher(job, home, done);
  } finally {
    clearInterval(timer);
    save();
    if (unsaved === undefined) removeTree(home);
  }
  if (unsaved !== undefined) throw new Error(`${unsaved}; copy the new login from ${copy}`);
}

/** No skill or repository is near it, so it needs no sandbox. The gateway keeps it from the model. */
async function runRefresher({ login, env, allowHosts }: Job, home: string, done: AbortController): Promise<void> {
  const { command, stdin, until, endpoints, folders = {} } = login.refresher;
  const [program = '', ...args] = command;
  const [cwd, tmp] = [join(home, 'app'), join(home, 'tmp')];
  for (const folder of [cwd, tmp]) mkdirSync(folder);
  const named = Object.fromEntries(Object.entries(folders).map(([name, path]) => [name, join(home, path)]));
  const rules = endpoints.length > 0 ? endpoints.map(endpointRule) : allowHosts.map(checkHost);
  const gateway = openGateway(rules, () => {});
  try {
    const { server, port } = await listenOnLoopback();
    gateway.serveProxy(server);
    await run(program, args, {
      cwd,
      env: { ...env, ...login.refresher.env, ...named, ...gateway.environment(port), HOME: home, TMPDIR: tmp },
      stdin,
      holdStdin: until !== undefined,
      onLine: (line) => until !== undefined && line.includes(until) && done.abort(),
      timeoutMs: TIMEOUT_MS,
      signal: done.signal,
    });
  } catch (error) {
    if (!done.signal.aborted) throw error;
  } finally {
    gateway.close();
  }
}
