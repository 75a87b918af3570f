import { Transcript } from '../cli/transcript.ts';
import { type AgentMessage, addUsage, countTokens, makeUsage, type Usage } from '../events.ts';
import { parseObject } from '../json.ts';
import { callId } from './hooks.ts';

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
    if (type === 'step_start') this.lastMessage = undefined;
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
