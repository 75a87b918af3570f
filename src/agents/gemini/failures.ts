import type { Skill } from '../../skills/skill.ts';
import type { RunResult } from '../../system/process.ts';
import type { Ending, FailureCode } from '../events.ts';
import { findLimit } from '../limits.ts';
import { adviseStart, brief } from '../program.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import type { Stream } from './stream.ts';
import { describeCall } from './tools.ts';

export type Failure = NonNullable<Ending['failure']>;

const AUTHENTICATION_EXIT_CODE = 41;

interface Cause {
  pattern: RegExp;
  code: FailureCode;
  problem: string;
  next: string;
}

const REJECTED_LOGIN: Cause = {
  pattern: /\b401\b|UNAUTHENTICATED|API[ _]key[ _](not valid|invalid|expired)|invalid_grant|authentication credential/i,
  code: 'not-logged-in',
  problem: "The model's server rejected Gemini CLI's login",
  next: 'Run `gemini` and sign in again, or set GEMINI_API_KEY to a valid key.',
};

/** The stream gives an error's wording, and seldom its status. The first match wins. */
const CAUSES: readonly Cause[] = [
  REJECTED_LOGIN,
  {
    pattern: /fetch failed|ECONN|ENOTFOUND|EAI_AGAIN/i,
    code: 'crashed',
    problem: "Gemini CLI could not reach the model's server",
    next: 'Check your network, your proxy settings and --base-url.',
  },
  {
    pattern: /finish reason|invalid stream|incomplete json|terminated|premature close/i,
    code: 'crashed',
    problem: "The model's reply was cut off",
    next: 'Run the trial again. If it keeps happening, check the server and any proxy on the way.',
  },
  {
    pattern: /^/,
    code: 'crashed',
    problem: 'Gemini CLI could not finish',
    next: 'Check --model and --base-url, and that `gemini -p hello` works by itself.',
  },
];

/** Why a run is not a result, or undefined when it is one. There is no `exit` when it was ended for retrying. */
export function failureOf(exit: RunResult | undefined, stream: Stream, timeoutMs: number): Failure | undefined {
  const { lastError } = stream;
  if (exit?.timedOut) {
    const last = lastError ? ` Its last error was: ${brief(lastError)}.` : '';
    const next = "Raise --timeout, or check that the model's server answers.";
    return { code: 'timed-out', message: `Gemini CLI did not finish within ${timeoutMs / 1000} s.${last} ${next}` };
  }
  if (stream.completed) return denial(stream);
  const how = exit?.exitCode === null ? 'a signal ended it' : `it exited with code ${exit?.exitCode}`;
  const printed = stream.log().trim() || how;
  if (exit?.exitCode === AUTHENTICATION_EXIT_CODE) return explain(REJECTED_LOGIN, lastError ?? printed);
  if (!stream.started) {
    const next = `Check that \`gemini -p hello\` works by itself, and update it if it is older than ${TESTED_VERSIONS.gemini}.`;
    return { code: 'crashed', message: `Gemini CLI did not start (${brief(printed)}). ${adviseStart(printed, next)}` };
  }
  // Without a last word from it, the last error may be a retry that it had long got over.
  const said = !exit || stream.ended ? lastError : undefined;
  // It exits with the HTTP status of a request that failed, of which one byte is left.
  const status = ['401', '429', '503'].find((code) => Number(code) % 256 === exit?.exitCode) ?? '';
  const cause = CAUSES.find(({ pattern }) => pattern.test(`${status} ${said}`));
  if (said && cause)
    return (cause !== REJECTED_LOGIN && findLimit('Gemini CLI', { status, said })) || explain(cause, said);
  return { code: 'crashed', message: `Gemini CLI stopped in the middle of its work: ${how}. Run the trial again.` };
}

export function skippedSkill(skill: Skill, reason: string): Failure {
  return { code: 'skill-not-loaded', message: `Gemini CLI did not load the skill ${skill.name}. ${reason}` };
}

/** A user would have been asked about such a call, so what the model did without it says little about the skill. */
function denial({ outcomes }: Stream): Failure | undefined {
  const denied = outcomes.find(({ status, tool }) => status === 'denied' && tool !== 'ask_user');
  if (!denied) return undefined;
  const message =
    `Gemini CLI's policy denied \`${brief(describeCall(denied.tool, denied.input).command)}\`. With nobody to ask, ` +
    "it denies edits to build files such as package.json, and risky arguments copied from a tool's output. " +
    'Run the trial again, or use another --agent.';
  return { code: 'tool-denied', message };
}

function explain({ code, problem, next }: Cause, said: string): Failure {
  return { code, message: `${problem} (${brief(said)}). ${next}` };
}
