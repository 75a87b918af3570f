import type { Redactor } from '../../evidence/redactor.ts';
import type { Env } from '../../system/process.ts';
import type { Mount } from '../../system/sandbox/sandbox.ts';
import type { Question } from '../agent.ts';
import { type Install, launcherFor } from '../launcher.ts';
import { bypassProxy } from '../scripted/proxy.ts';
import { compactionEnv } from './compaction.ts';
import { type Endpoint, urlsOf } from './endpoint.ts';
import { type Failure, failureOf } from './failures.ts';
import { prepareHome } from './home.ts';
import { secretsOf } from './login.ts';
import { COMMON_ENV, COMMON_FLAGS, NO_SESSION } from './settings.ts';
import { Stream } from './stream.ts';

export interface Setup {
  install: Install;
  model: string | undefined;
  endpoint: Endpoint;
}

export interface Request extends Pick<Question, 'machine' | 'timeoutMs' | 'signal' | 'redactor'> {
  /** The parts of one message from the user. */
  message: readonly string[];
  flags: readonly string[];
  /** When set, the session is saved, and the caller must remove it. */
  compactAt?: number | undefined;
  env?: Env;
  mounts?: readonly Mount[];
  onMessage?(text: string): void;
}

export interface Run {
  stream: Stream;
  failure: Failure | undefined;
  stderr: string;
}

/** Each command leads its own process group. Without a sandbox only Claude Code can end those, so it is asked to. */
const GRACE_MS = 3000;

/** Runs `claude -p` in the machine, to its end. */
export async function runClaude({ install, model, endpoint }: Setup, request: Request): Promise<Run> {
  const { machine, timeoutMs, signal, redactor, compactAt } = request;
  const { program, expose, mounts } = launcherFor(machine, install, 'claude');
  const home = prepareHome(machine, endpoint, compactAt === undefined ? {} : compactionEnv(compactAt));
  const unconfined = machine.host.sandbox.name === 'none';
  const flags = [...COMMON_FLAGS, ...(compactAt === undefined ? [NO_SESSION] : []), ...request.flags];
  const stream = new Stream();
  const content = request.message.map((text) => ({ type: 'text', text }));
  const learnSecrets = (): void => redactor.learn(secretsOf(endpoint));
  learnSecrets();
  const exit = await machine
    .run(program, [...flags, ...(model ? [`--model=${model}`] : [])], {
      env: {
        ...COMMON_ENV,
        ...request.env,
        ...home,
        ...(unconfined && endpoint.baseUrl && bypassProxy(endpoint.baseUrl)),
      },
      mounts: [...mounts, ...(request.mounts ?? [])],
      expose,
      network: { endpoints: urlsOf(endpoint) },
      stdin: `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`,
      graceMs: unconfined ? GRACE_MS : undefined,
      timeoutMs,
      signal,
      keepBytes: 32 * 1024,
      onLine(line) {
        for (const text of stream.read(scrub(redactor, endpoint, line))) request.onMessage?.(text);
      },
    })
    .finally(learnSecrets);
  const stderr = redactor.text(exit.stderr.toString());
  return { stream, stderr, failure: failureOf(exit, stream, stderr, timeoutMs) };
}

/** For text that may yet be shortened, since half of a secret is not recognised. A token may have just been renewed. */
export function scrub(redactor: Redactor, endpoint: Endpoint, text: string): string {
  redactor.learn(secretsOf(endpoint));
  return redactor.text(text);
}
