import { basename } from 'node:path';
import { withLogin } from '../agents/logins/use.ts';
import type { Redactor } from '../evidence/redactor.ts';
import { CrashtestError } from '../system/errors.ts';
import type { Machine } from '../system/machine/machine.ts';
import type { Env } from '../system/process.ts';
import type { Session } from './session.ts';
import type { Subject } from './subject.ts';

const REJECTED = /\b401\b|refresh token|(log|sign) in again|\/login\b/i;

/** Runs a session with the user's stored login, which it can't renew. `run` adds the variables that it is given. */
export function runWithLogin(
  { login, loginFolderVariable: variable }: Subject,
  context: { machine: Machine; redactor: Redactor; signal: AbortSignal },
  run: (env: Env) => Promise<Session>,
): Promise<Session> {
  if (!login) return run({});
  const { machine } = context;
  const root = machine.path('home');
  return withLogin(login, context, {
    copyTo: variable ? { root, path: basename(login.homePath), whole: true } : undefined,
    run: () => run(variable ? { [variable]: machine.seen(root) } : {}),
    isRejected: ({ exitCode, trace }) =>
      exitCode !== 0 && [trace.finalMessage, ...trace.diagnostics].some((line) => REJECTED.test(line)),
    // A session that has used a tool may have changed its folder.
    recover: (session, runAgain) => (session.trace.events?.some(({ type }) => type === 'tool') ? session : runAgain()),
    fail({ code, message }) {
      throw new CrashtestError(code, message, { next: 'Then run this again.' });
    },
  });
}
