import { stripVTControlCharacters } from 'node:util';
import { nameKind } from '../../skills/kinds/kind.ts';
import type { Skill } from '../../skills/skill.ts';
import { CUT_OFF_ADVICE, crash, Failures } from '../cli/failures.ts';
import { listSkipReasons } from '../cli/home.ts';
import type { Exit } from '../cli/run.ts';
import { Transcript } from '../cli/transcript.ts';
import { type AgentMessage, addUsage, countTokens, type Failure, makeUsage, type Usage } from '../events.ts';
import { parseObject } from '../json.ts';
import { NEVER_ARRIVED } from '../loading/entry.ts';
import { brief } from '../program.ts';
import { TESTED_VERSIONS } from '../versions.ts';
import { callId } from './hooks.ts';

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

export interface ModelError {
  name?: string | undefined;
  message?: string | undefined;
  statusCode?: number | undefined;
}

interface Part {
  id?: string;
  sessionID?: string;
  callID?: string;
  text?: string;
  reason?: string;
  state?: { status?: string; title?: string };
  tokens?: { input?: number; output?: number; reasoning?: number; cache?: { read?: number; write?: number } };
}

interface Line extends ModelError {
  type?: string;
  sessionID?: string;
  part?: Part;
  error?: { name?: string; data?: ModelError };
  providerID?: string;
  modelID?: string;
  /** When the next attempt is due. */
  next?: number;
}

/** What `opencode run --format json` and our plugin print. */
export class Stream extends Transcript {
  /** Why the model's last reply ended. `stop` is the only good end of a run. */
  finish: string | undefined;
  /** Cleared by the next whole reply. */
  error: ModelError | undefined;
  /** Counted since the last whole reply. */
  failedRequests = 0;
  /** How long OpenCode means to wait before it tries again. */
  waitMs = 0;
  model: string | undefined;
  sessionId: string | undefined;
  /** The main session's tool calls that ran. */
  readonly completed: string[] = [];
  /** By reply, since both OpenCode and the plugin print the main session's. */
  private readonly tokens = new Map<string | undefined, Part['tokens']>();

  /** Takes one line, and gives the message to the user that it holds, if any. */
  read(text: string): AgentMessage[] {
    const line = parseObject<Line>(text) ?? {};
    const { type, part = {} } = line;
    if (type === 'step_finish' || type === 'tokens') this.tokens.set(part.id, part.tokens);
    if (type === 'step_finish') this.endReply(part.reason);
    if (type === 'step_start') [this.lastMessage, this.sessionId] = [undefined, line.sessionID];
    if (type === 'answered') this.model ??= `${line.providerID}/${line.modelID}`;
    if (type === 'error') this.fail({ ...line.error?.data, name: line.error?.name });
    if (type === 'retry') {
      this.fail({ message: line.message, statusCode: line.statusCode });
      this.failedRequests += 1;
      this.waitMs = (line.next ?? 0) - Date.now();
    }
    if (type === 'tool_use' && part.state?.status === 'completed') {
      this.completed.push(callId(part));
      this.note(`> ${part.state.title}`);
    }
    if (type !== 'text' || !part.text?.trim()) return [];
    return this.say(part.text);
  }

  override startNextTurn(): void {
    super.startNextTurn();
    this.finish = undefined;
  }

  /** OpenCode counts cached and reasoning tokens apart from the rest. */
  usage(): Usage | undefined {
    const replies = [...this.tokens.values()].map((tokens) => {
      const { input = 0, output = 0, reasoning = 0, cache } = tokens ?? {};
      return makeUsage(input + (cache?.read ?? 0) + (cache?.write ?? 0), output + reasoning);
    });
    const usage = addUsage(replies);
    return countTokens(usage) > 0 ? usage : undefined;
  }

  private endReply(reason: string | undefined): void {
    this.finish = reason;
    this.error = undefined;
    this.waitMs = 0;
    // After a reply that just stops, OpenCode asks again at once, for ever.
    this.failedRequests = reason === 'unknown' ? this.failedRequests + 1 : 0;
  }

  private fail(error: ModelError): void {
    this.error = error;
    this.note(`error: ${error.message ?? error.name}`);
  }
}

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
  if (skill.kind !== 'skill') return failures.explainSkip(skill, NEVER_ARRIVED);
  const needs = 'It needs a file called SKILL.md, whose front matter has a name and a description.';
  const known = listSkipReasons(skill, 'opencode').join(' ');
  return failures.explainSkip(skill, known || `OpenCode does not offer it to the model. ${needs}`);
}

export function explainIgnored(skill: Skill): Failure {
  const next = 'Run the trial again, or try a model that is better at calling tools.';
  const message = `OpenCode offered the ${nameKind(skill.kind)} ${skill.name}, but the model never loaded it. ${next}`;
  return { code: 'skill-not-loaded', message };
}

export function explainDenial(command: string): Failure {
  const next = "Check this machine's managed OpenCode settings, and any OPENCODE_ variable passed with --env.";
  return { code: 'tool-denied', message: `OpenCode's permission rules denied \`${brief(command)}\`. ${next}` };
}
