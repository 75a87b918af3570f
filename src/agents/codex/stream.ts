import { Transcript } from '../cli/transcript.ts';
import type { AgentMessage, Usage } from '../events.ts';
import { parseObject } from '../json.ts';

interface StreamEvent {
  type?: string;
  thread_id?: string;
  message?: string;
  error?: { message?: string };
  usage?: { input_tokens?: number; output_tokens?: number };
  item?: { id?: string; type?: string; text?: string; command?: string };
}

/** What `codex exec --json` prints. */
export class Stream extends Transcript {
  threadId: string | undefined;
  started = false;
  completed = false;
  /** A run that ends well can have one too, from a retry. */
  lastError: string | undefined;
  /** Leaves out sub-agents. */
  usage: Usage | undefined;
  /** Shell-quoted command lines by turn and item id. These ids are not the ones that hooks get. */
  readonly commands = new Map<string, string>();
  private turn = 1;

  /** Takes one line, and gives the message to the user that it holds, if any. */
  read(line: string): AgentMessage[] {
    const event = parseObject<StreamEvent>(line) ?? {};
    const { type, item } = event;
    if (type === 'thread.started') [this.started, this.threadId] = [true, event.thread_id];
    if (type === 'error' || type === 'turn.failed') {
      this.lastError = event.error?.message ?? event.message;
      this.note(`error: ${this.lastError}`);
    }
    if (type === 'turn.completed') {
      this.completed = true;
      this.usage = { inputTokens: event.usage?.input_tokens ?? 0, outputTokens: event.usage?.output_tokens ?? 0 };
    }
    const key = `${this.turn} ${item?.id}`;
    if (item?.type === 'command_execution' && item.id && !this.commands.has(key)) {
      this.commands.set(key, item.command ?? '');
      this.note(`$ ${item.command}`);
    }
    if (type !== 'item.completed' || item?.type !== 'agent_message' || !item.text) return [];
    return this.say(item.text);
  }

  override startNextTurn(): void {
    super.startNextTurn();
    this.turn += 1;
    this.started = this.completed = false;
    this.lastError = undefined;
  }
}
