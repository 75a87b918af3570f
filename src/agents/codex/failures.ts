import { describeExit, Failures } from '../cli/failures.ts';
import type { Exit } from '../cli/run.ts';
import type { Failure } from '../events.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import type { Stream } from './stream.ts';

export const failures = new Failures({
  agent: 'Codex',
  // Its stream has no error codes, so its wording is all there is.
  patterns: {
    rejected: /status:? 401|refresh token|(log|sign) in again/i,
    unreachable: /error sending request|connection (failed|refused)|waiting for network/i,
    cutOff: /stream (disconnected|closed)/i,
    serverFailed: /status:? 5\d\d/i,
  },
  advice: {
    login: 'Run `codex login`, or set CODEX_API_KEY to a valid key.',
    start: `Check that \`codex exec\` works by itself, and update it if it is older than ${TESTED_VERSIONS.codex}.`,
    other: 'Check --model and --base-url, and that `codex exec` works by itself.',
  },
});

/** Why a run is not a result, or undefined when it is one. */
export function findFailure(exit: Exit, { lastError: said, completed, threadId }: Stream): Failure | undefined {
  if (exit.timedOut) return failures.explainTimeout(exit, said);
  if (completed) return undefined;
  if (!threadId) return explainStart(exit.stderr.trim() || describeExit(exit));
  // Any other exit is a crash, and the last error may be a retry that it had long got over.
  return said && exit.exitCode === 1 ? failures.explainError(said, { said }) : failures.explainExit(exit);
}

export function explainStart(said: string): Failure {
  const lines = said.split('\n').filter((line) => !/^warning:/i.test(line));
  return failures.explainStart(said, lines.join(' ') || said);
}
