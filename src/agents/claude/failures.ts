import { crash, describeExit, Failures } from '../cli/failures.ts';
import type { Exit } from '../cli/run.ts';
import type { Failure } from '../events.ts';
import { brief } from '../program.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import type { Stream } from './stream.ts';

export const failures = new Failures({
  agent: 'Claude Code',
  // Matched against the HTTP status and Claude Code's name for the error.
  patterns: { rejected: /^401 |authentication_failed/, serverFailed: /^5\d\d / },
  advice: {
    login: 'Run `claude auth login`, or set ANTHROPIC_API_KEY to a valid key.',
    start: `Check that \`claude -p\` works by itself, and update it if it is older than ${TESTED_VERSIONS.claude}.`,
    other: 'Check your network, --model and --base-url, and run again.',
  },
});

/** Why a run is not a result. Only `is_error` tells: an interrupt exits 0, and an API error is a "success". */
export function findFailure(exit: Exit, { result, retried, started, errorKind }: Stream): Failure | undefined {
  if (exit.timedOut) return failures.explainTimeout(exit, retried);
  if (!started) return failures.explainStart(exit.stderr.trim() || describeExit(exit));
  if (!result) return failures.explainExit(exit);
  if (!result.is_error) return undefined;
  const said = brief(result.result ?? result.errors?.join(' ') ?? result.terminal_reason ?? describeExit(exit));
  if (result.stop_reason === 'refusal') return crash(`The model refused to answer (${said}). Try another --model.`);
  const status = `${result.api_error_status} ${errorKind}`;
  return failures.explainError(status, { status, said });
}

export function explainDenial(call: string): Failure {
  const message =
    `Claude Code wanted a person's approval for \`${brief(call)}\`, so it did not run. It always asks before ` +
    'changing files such as those in .git and .claude. To see what the step does, use the dummy or another agent.';
  return { code: 'tool-denied', message };
}
