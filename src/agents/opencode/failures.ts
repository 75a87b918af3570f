import { stripVTControlCharacters } from 'node:util';
import type { Skill } from '../../skills/skill.ts';
import type { RunResult } from '../../system/process.ts';
import type { Ending, FailureCode } from '../events.ts';
import { findLimit } from '../limits.ts';
import { adviseStart, brief } from '../program.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import type { ModelError, Stream } from './stream.ts';

export type Failure = NonNullable<Ending['failure']>;

/** Matched against an error's status, name and message, in that order. The first match wins. */
const CAUSES: readonly { pattern: RegExp; code: FailureCode; problem: string; next: string }[] = [
  {
    pattern: /^401|ProviderAuthError|token refresh failed|API key not valid/i,
    code: 'not-logged-in',
    problem: "The model's server rejected OpenCode's login",
    next: "Run `opencode auth login`, or set the provider's variable to a valid key.",
  },
  {
    pattern: /^403|(cannot|unable to) connect/i,
    code: 'crashed',
    problem: "OpenCode could not reach the model's server, or was turned away",
    next: 'Check your network and --base-url. A provider that Crashtest does not know needs --allow-host.',
  },
  {
    pattern: /^5\d\d/,
    code: 'crashed',
    problem: "The model's server failed",
    next: 'Run the trial again later.',
  },
];

const OTHER = {
  code: 'crashed',
  problem: 'OpenCode could not finish',
  next: 'Check --model (provider/model) and --base-url, and that `opencode run` works by itself.',
} as const;

/** Why a run is not a result, or undefined when it is one. There is no `exit` when we ended its retries. */
export function failureOf(exit: RunResult | undefined, stream: Stream, timeoutMs: number): Failure | undefined {
  if (exit?.timedOut) {
    const last = stream.error ? ` Its last error was: ${brief(stream.error.message ?? '')}.` : '';
    const next = "Raise --timeout, or check that the model's server answers.";
    return { code: 'timed-out', message: `OpenCode did not finish within ${timeoutMs / 1000} s.${last} ${next}` };
  }
  if (stream.error) return explain(stream.error, stream.waitMs);
  // An error that it got over, such as a full context, still makes it exit with 1.
  if (stream.finish === 'stop') return undefined;
  if (!exit || (exit.exitCode === 0 && stream.finish !== undefined)) {
    const next = 'Run the trial again. If it keeps happening, check the server and any proxy on the way.';
    return { code: 'crashed', message: `The model's reply was cut off (finish reason: ${stream.finish}). ${next}` };
  }
  const how = exit.exitCode === null ? 'a signal ended it' : `it exited with code ${exit.exitCode}`;
  return { code: 'crashed', message: `OpenCode stopped in the middle of its work: ${how}. Run the trial again.` };
}

export function startFailure(said: string): Failure {
  const next = `Check --model and that \`opencode run\` works by itself. The version tested is ${TESTED_VERSIONS.opencode}.`;
  const reason = brief(stripVTControlCharacters(said)) || 'it gave no reason';
  return { code: 'crashed', message: `OpenCode did not start (${reason}). ${adviseStart(said, next)}` };
}

export function skippedSkill(skill: Skill, reason: string): Failure {
  const next = `Check ${skill.entry} with \`crashtest inspect\`, fix it and run again.`;
  return { code: 'skill-not-loaded', message: `OpenCode does not load the skill ${skill.name}. ${reason} ${next}` };
}

export function ignoredSkill(skill: Skill): Failure {
  const next = 'Run the trial again, or try a model that is better at calling tools.';
  const message = `OpenCode offered the skill ${skill.name}, but the model never loaded it. ${next}`;
  return { code: 'skill-not-loaded', message };
}

export function deniedTool(command: string): Failure {
  const next = "Check this machine's managed OpenCode settings, and any OPENCODE_ variable passed with --env.";
  return { code: 'tool-denied', message: `OpenCode's permission rules denied \`${brief(command)}\`. ${next}` };
}

function explain({ statusCode, name, message }: ModelError, waitMs: number): Failure {
  const whole = [statusCode, name, message].filter(Boolean).join(' ');
  const { code, problem, next } = CAUSES.find(({ pattern }) => pattern.test(whole)) ?? OTHER;
  const status = statusCode?.toString();
  const limit = code !== 'not-logged-in' && findLimit('OpenCode', { status, said: message ?? whole, waitMs });
  return limit || { code, message: `${problem} (${brief(message ?? whole)}). ${next}` };
}
