import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../system/errors.ts';
import { findCertificates } from '../../system/machine/certificates.ts';
import type { Host } from '../../system/machine/machine.ts';
import { networkSettings } from '../../system/machine/tools.ts';
import { packageRoot } from '../../system/paths.ts';
import { run } from '../../system/process.ts';
import type { Job } from './refresh.ts';
import { isSame, type StoredLogin, type Tokens } from './stored.ts';

/** The CLIs would refresh five minutes ahead, so the next token must be there before that. */
const AHEAD_MS = 10 * 60_000;

/** Keeps a login that can't be renewed, or whose tokens are short-lived, from being tried over and over. */
const PAUSE_MS = 60_000;

interface Renewal {
  stale: Tokens;
  endedAt: number;
  problem: Promise<string>;
}

/** The last renewal of each login. It only saves work: the lock on the file is what keeps renewals apart. */
const renewals = new Map<string, Renewal>();

const identify = ({ file, section }: StoredLogin): string => `${file}\0${section}`;
const isRecent = ({ endedAt }: Renewal): boolean => Date.now() - endedAt < PAUSE_MS;

export function isDue(login: StoredLogin, tokens: Tokens): boolean {
  const left = tokens.expiresAt - Date.now();
  const last = renewals.get(identify(login));
  if (left <= 0 || !last) return left < AHEAD_MS;
  return left < AHEAD_MS && !isRecent(last) && !isSame(last.stale, tokens);
}

/** Renews a login in a process of its own, and gives the problem, if any. Nothing cancels it. */
export function renew(login: StoredLogin, stale: Tokens, host: Host): Promise<string> {
  const last = renewals.get(identify(login));
  if (last && isRecent(last) && isSame(last.stale, stale)) return last.problem;
  const env = { ...findCertificates(), PATH: host.tools.path };
  const job: Job = { login, stale, env, allowHosts: host.allowHosts ?? [] };
  const problem = run(process.execPath, [join(packageRoot(), 'dist/bin/renew-login.js')], {
    env: { ...networkSettings(), TMPDIR: tmpdir() },
    stdin: JSON.stringify(job),
    mergeOutput: true,
  })
    .then(({ stdout }) => stdout.toString().trim(), messageOf)
    .finally(() => {
      renewal.endedAt = Date.now();
    });
  const renewal: Renewal = { stale, endedAt: Infinity, problem };
  renewals.set(identify(login), renewal);
  return problem;
}
