import type { Skill } from '../../skills/skill.ts';
import type { RunResult } from '../../system/process.ts';
import type { Ending, FailureCode } from '../events.ts';
import { findLimit } from '../limits.ts';
import { adviseStart, brief } from '../program.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import { loginProblem } from './login.ts';
import type { Stream } from './stream.ts';

export type Failure = NonNullable<Ending['failure']>;

/** Matched against the HTTP status and Claude Code's name for the error. The first match wins. */
const CAUSES: readonly { pattern: RegExp; code: FailureCode; problem: string; next: string }[] = [
  {
    pattern: /^401 |authentication_failed/,
    code: 'not-logged-in',
    problem: "The model's server rejected Claude Code's login",
    next: 'Run `claude auth login`, or set ANTHROPIC_API_KEY to a valid key.',
  },
  {
    pattern: /^5\d\d /,
    code: 'crashed',
    problem: "The model's server failed",
    next: 'Run the trial again later.',
  },
];

/** Why a run is not a result. Only `is_error` tells: an interrupt exits 0, and an API error is a "success". */
export function failureOf(exit: RunResult, stream: Stream, stderr: string, timeoutMs: number): Failure | undefined {
  const { result } = stream;
  if (exit.timedOut) {
    const last = stream.retried ? ` Its last error was: ${stream.retried}.` : '';
    const next = "Raise --timeout, or check that the model's server answers.";
    return { code: 'timed-out', message: `Claude Code did not finish within ${timeoutMs / 1000} s.${last} ${next}` };
  }
  const how = exit.exitCode === null ? 'a signal ended it' : `it exited with code ${exit.exitCode}`;
  if (!stream.started) {
    const next = `Check that \`claude -p\` works by itself, and update it if it is older than ${TESTED_VERSIONS.claude}.`;
    return crash(`Claude Code did not start (${brief(stderr) || how}). ${adviseStart(stderr, next)}`);
  }
  if (!result) return crash(`Claude Code stopped in the middle of its work: ${how}. Run the trial again.`);
  if (!result.is_error) return undefined;
  const said = brief(result.result ?? result.errors?.join(' ') ?? result.terminal_reason ?? how);
  if (result.stop_reason === 'refusal') return crash(`The model refused to answer (${said}). Try another --model.`);
  const status = `${result.api_error_status} ${stream.errorKind}`;
  const cause = CAUSES.find(({ pattern }) => pattern.test(status));
  const limit = cause?.code !== 'not-logged-in' && findLimit('Claude Code', { status, said });
  if (limit) return limit;
  if (cause) return { code: cause.code, message: `${cause.problem} (${said}). ${cause.next}` };
  return crash(`Claude Code could not finish (${said}). Check your network, --model and --base-url, and run again.`);
}

export function missingLogin(): Failure {
  return { code: 'not-logged-in', message: loginProblem() };
}

export function skippedSkill(skill: Skill, reason: string): Failure {
  const next = `Check ${skill.entry} with \`crashtest inspect\`, fix it and run again.`;
  return { code: 'skill-not-loaded', message: `Claude Code does not load the skill ${skill.name}. ${reason} ${next}` };
}

export function deniedTool(call: string): Failure {
  const message =
    `Claude Code wanted a person's approval for \`${brief(call)}\`, so it did not run. It always asks before ` +
    'changing files such as those in .git and .claude. To see what the step does, use the dummy or another agent.';
  return { code: 'tool-denied', message };
}

function crash(message: string): Failure {
  return { code: 'crashed', message };
}
