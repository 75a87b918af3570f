import type { Skill } from '../../skills/skill.ts';
import type { RunResult } from '../../system/process.ts';
import type { Ending, FailureCode } from '../events.ts';
import { findLimit } from '../limits.ts';
import { adviseStart, brief } from '../program.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import { loginProblem } from './login.ts';
import type { Stream } from './stream.ts';

export type Failure = NonNullable<Ending['failure']>;

/** Codex's stream has no error codes, so its wording is all there is. The first match wins. */
const CAUSES: readonly { pattern: RegExp; code: FailureCode; problem: string; next: string }[] = [
  {
    pattern: /status:? 401|refresh token|(log|sign) in again/i,
    code: 'not-logged-in',
    problem: "The model's server rejected Codex's login",
    next: 'Run `codex login`, or set CODEX_API_KEY to a valid key.',
  },
  {
    pattern: /error sending request|connection (failed|refused)|waiting for network/i,
    code: 'crashed',
    problem: "Codex could not reach the model's server",
    next: 'Check your network, your proxy settings and --base-url.',
  },
  {
    pattern: /stream (disconnected|closed)/i,
    code: 'crashed',
    problem: "The model's reply was cut off",
    next: 'Run the trial again. If it keeps happening, check the server and any proxy on the way.',
  },
  {
    pattern: /status:? 5\d\d/i,
    code: 'crashed',
    problem: "The model's server failed",
    next: 'Run the trial again later.',
  },
  {
    pattern: /^/,
    code: 'crashed',
    problem: 'Codex could not finish',
    next: 'Check --model and --base-url, and that `codex exec` works by itself.',
  },
];

/** Why a run is not a result, or undefined when it is one. */
export function failureOf(exit: RunResult, stream: Stream, stderr: string, timeoutMs: number): Failure | undefined {
  if (exit.timedOut) {
    const last = stream.lastError ? ` Its last error was: ${brief(stream.lastError)}.` : '';
    const next = "Raise --timeout, or check that the model's server answers.";
    return { code: 'timed-out', message: `Codex did not finish within ${timeoutMs / 1000} s.${last} ${next}` };
  }
  if (stream.completed) return undefined;
  const how = exit.exitCode === null ? 'a signal ended it' : `it exited with code ${exit.exitCode}`;
  if (!stream.threadId) return startFailure(stderr.trim() || how);
  // Any other exit is a crash, and the last error may be a retry that it had long got over.
  const said = exit.exitCode === 1 ? stream.lastError : undefined;
  const cause = CAUSES.find(({ pattern }) => said && pattern.test(said));
  const limit = said && cause?.code !== 'not-logged-in' && findLimit('Codex', { said });
  if (limit) return limit;
  if (cause) return { code: cause.code, message: `${cause.problem} (${brief(said ?? '')}). ${cause.next}` };
  return { code: 'crashed', message: `Codex stopped in the middle of its work: ${how}. Run the trial again.` };
}

export function startFailure(said: string): Failure {
  const lines = said.split('\n').filter((line) => !/^warning:/i.test(line));
  const next = `Check that \`codex exec\` works by itself, and update it if it is older than ${TESTED_VERSIONS.codex}.`;
  return {
    code: 'crashed',
    message: `Codex did not start (${brief(lines.join(' ') || said)}). ${adviseStart(said, next)}`,
  };
}

export function missingLogin(): Failure {
  return { code: 'not-logged-in', message: loginProblem() };
}

export function skippedSkill(skill: Skill, reason: string): Failure {
  const next = `Check ${skill.entry} with \`crashtest inspect\`, fix it and run again.`;
  return { code: 'skill-not-loaded', message: `Codex does not load the skill ${skill.name}. ${reason} ${next}` };
}
