import { mkdirSync, mkdtempSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { Trace } from '../agents/installed/installed.ts';
import { withLogin } from '../agents/logins/use.ts';
import { stageSkill } from '../agents/prompt.ts';
import type { Redactor } from '../evidence/redactor.ts';
import type { Store } from '../evidence/store.ts';
import type { Skill } from '../skills/skill.ts';
import { CrashtestError } from '../system/errors.ts';
import { putFile, realPath } from '../system/files.ts';
import { type Host, Machine } from '../system/machine/machine.ts';
import { findTools, pickEnv } from '../system/machine/tools.ts';
import { checkHost } from '../system/network/hosts.ts';
import { isInside } from '../system/paths.ts';
import type { Env } from '../system/process.ts';
import { chooseSandbox, type Isolation } from '../system/sandbox/choose.ts';
import type { Ending } from './record.ts';
import type { Subject } from './subject.ts';

const REJECTED = /\b401\b|refresh token|(log|sign) in again|\/login\b/i;

const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

/** Beside these a machine sets PATH, TERM and its own temporary folder. */
const ALLOWED = ['LANG', 'LC_ALL', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME'];

export interface ConfineOptions {
  isolation?: Isolation | undefined;
  env?: string[] | undefined;
  expose?: string[] | undefined;
  writable?: string[] | undefined;
  allowHost?: string[] | undefined;
  signal: AbortSignal;
  onProgress(line: string): void;
}

export interface Request {
  prompt: string;
  timeoutMs: number;
  /** What the working folder holds. By default, nothing. */
  files?: Record<string, string>;
  /** Staged in `SKILL_DIR`, for a command, which has no skills folder of its own. */
  skill?: Skill | undefined;
  /** Paths that the install leads to. */
  reached: readonly string[];
}

export interface Session extends Ending {
  trace: Trace;
  refusedHosts: string[];
}

export interface SessionRunner {
  sandbox: string;
  run(request: Request): Promise<Session>;
}

/** Runs fresh sessions in the user's own home. In a sandbox it is read-only, apart from the agent's own folder. */
export async function createSessionRunner(
  subject: Subject,
  store: Store,
  hidden: readonly string[],
  options: ConfineOptions,
): Promise<SessionRunner> {
  const { isolation = 'auto', env = [], expose = [], writable = [], allowHost = [], signal } = options;
  allowHost.forEach(checkHost);
  const missing = [...expose, ...writable].find((path) => !realPath(path));
  if (missing !== undefined) {
    throw new CrashtestError('no-such-path', 'It does not exist.', { file: missing, next: 'Check the path.' });
  }
  // A writable mount would make a hidden path readable again.
  const secrets = [store.home, ...hidden].flatMap((path) => realPath(path) ?? []);
  const reopened = writable.find((path) => secrets.some((secret) => isInside(secret, realPath(path) ?? path)));
  if (reopened !== undefined) {
    throw new CrashtestError('not-blind', 'It is hidden from the agent, so --writable does not open it.', {
      file: reopened,
      next: 'Name a path outside the cases, their history, the store and any skill that a baseline hides.',
    });
  }
  const { sandbox, problem } = await chooseSandbox(isolation, { hidden: [store.home, ...hidden], private: [] });
  if (problem && subject.platform !== 'command') {
    throw new CrashtestError('no-sandbox', `A real model won't run without a sandbox. ${problem}`, {
      next: 'Or pass --isolation none to let it run with your own permissions.',
    });
  }
  if (sandbox.name === 'none') {
    options.onProgress(`No sandbox: the agent can read and change whatever you can. ${problem ?? ''}`.trim());
  }
  const host: Host = { sandbox, tools: findTools(), env: pickEnv([...ALLOWED, ...env]), allowHosts: allowHost };
  store.redactor.learn(subject.secrets);

  async function run({ prompt, timeoutMs, files = {}, skill, reached }: Request): Promise<Session> {
    const root = mkdtempSync(join(realPath(tmpdir()) ?? tmpdir(), 'tmp.'));
    store.lease(root);
    try {
      const machine = new Machine(host, root, 'app');
      mkdirSync(machine.workspace);
      for (const [path, content] of Object.entries(files)) putFile(machine.workspace, path, content);
      const open = [...subject.writable, ...writable].flatMap((path) => realPath(resolve(path)) ?? []);
      const staged = skill && { SKILL_DIR: stageSkill(machine, skill) };
      // The login may be a link to a place outside the home.
      const login = subject.login ? [subject.login.file] : [];
      return await runWithLogin(subject, { machine, redactor: store.redactor, signal }, async (loginEnv) => {
        const result = await machine.run(subject.program, subject.args, {
          stdin: prompt,
          env: {
            ...subject.env(machine.seen(machine.path('tmp'))),
            ...staged,
            ...loginEnv,
            HOME: homedir(),
          },
          expose: [homedir(), ...subject.expose, ...login, ...subject.writable, ...reached, ...expose, ...writable],
          mounts: open.map((path) => ({ source: path, target: path, writable: true })),
          nests: subject.nests,
          network: { endpoints: subject.endpoints },
          // Without a sandbox, only the agent can end the commands that it started.
          graceMs: sandbox.name === 'none' ? 3000 : undefined,
          keepBytes: MAX_OUTPUT_BYTES,
          timeoutMs,
          signal,
        });
        const [stdout, stderr] = [result.stdout.toString(), result.stderr.toString()];
        const trace = subject.read({ stdout, stderr, prompt });
        // The middle of so much output is dropped, and may have held a failure.
        if (Math.max(result.stdout.length, result.stderr.length) > MAX_OUTPUT_BYTES) {
          trace.errored = true;
          trace.diagnostics.unshift('error: The agent printed over 32 MB.');
        }
        const { exitCode, timedOut } = result;
        return { exitCode, timedOut, trace, refusedHosts: [...machine.refusedHosts] };
      });
    } finally {
      store.release(root);
    }
  }
  return { sandbox: sandbox.name, run };
}

/** Runs a session with the user's stored login, which it can't renew. `run` adds the variables that it is given. */
function runWithLogin(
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
