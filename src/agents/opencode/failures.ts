import { stripVTControlCharacters } from 'node:util';
import type { Skill } from '../../skills/skill.ts';
import { CUT_OFF_ADVICE, crash, Failures } from '../cli/failures.ts';
import { listSkipReasons } from '../cli/home.ts';
import type { Exit } from '../cli/run.ts';
import type { Failure } from '../events.ts';
import { brief } from '../program.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import type { Stream } from './stream.ts';

const failures = new Failures({
  agent: 'OpenCode',
  // Matched against an error's status, name and message, in that order.
  patterns: {
    rejected: /^401|ProviderAuthError|token refresh failed|API key not valid/i,
    unreachable: /^403|(cannot|unable to) connect/i,
    serverFailed: /^5\d\d/,
  },
  advice: {
    login: "Run `opencode auth login`, or set the provider's variable to a valid key.",
    start: `Check --model and that \`opencode run\` works by itself. The version tested is ${TESTED_VERSIONS.opencode}.`,
    other: 'Check --model (provider/model) and --base-url, and that `opencode run` works by itself.',
  },
  unreachable: [
    "OpenCode could not reach the model's server, or was turned away",
    'Check your network and --base-url. A provider that Crashtest does not know needs --allow-host.',
  ],
});

/** Why a run is not a result, or undefined when it is one. */
export function findFailure(exit: Exit, { error, finish, waitMs }: Stream): Failure | undefined {
  if (exit.timedOut) return failures.explainTimeout(exit, error?.message);
  if (error) {
    const whole = [error.statusCode, error.name, error.message].filter(Boolean).join(' ');
    return failures.explainError(whole, { status: error.statusCode?.toString(), said: error.message ?? whole, waitMs });
  }
  // An error that it got over, such as a full context, still makes it exit with 1.
  if (finish === 'stop') return undefined;
  if (!exit.stopped && (exit.exitCode !== 0 || finish === undefined)) return failures.explainExit(exit);
  return crash(`The model's reply was cut off (finish reason: ${finish}). ${CUT_OFF_ADVICE}`);
}

export const explainStart = (said: string): Failure => failures.explainStart(said, stripVTControlCharacters(said));

export function explainSkip(skill: Skill): Failure {
  const needs = 'It needs a file called SKILL.md, whose front matter has a name and a description.';
  const known = listSkipReasons(skill, 'opencode').join(' ');
  return failures.explainSkip(skill, known || `OpenCode does not offer it to the model. ${needs}`);
}

export function explainIgnored(skill: Skill): Failure {
  const next = 'Run the trial again, or try a model that is better at calling tools.';
  const message = `OpenCode offered the skill ${skill.name}, but the model never loaded it. ${next}`;
  return { code: 'skill-not-loaded', message };
}

export function explainDenial(command: string): Failure {
  const next = "Check this machine's managed OpenCode settings, and any OPENCODE_ variable passed with --env.";
  return { code: 'tool-denied', message: `OpenCode's permission rules denied \`${brief(command)}\`. ${next}` };
}
