import { BoundedOutput } from '../../system/output.ts';
import type { AgentMessage } from '../events.ts';

/** What a person can read of a CLI's output. Only what a subclass notes is kept, so reasoning goes no further. */
export class Transcript {
  lastMessage: string | undefined;
  private readonly output = new BoundedOutput(32 * 1024);

  /** Forgets how the last turn ended, and keeps what adds up over a conversation. */
  startNextTurn(): void {
    this.lastMessage = undefined;
  }

  log(): string {
    return this.output.bytes().toString();
  }

  protected note(text: string): void {
    this.output.push(Buffer.from(`${text}\n`));
  }

  /** Notes a message to the user, and gives its event. */
  protected say(text: string): AgentMessage[] {
    this.lastMessage = text;
    this.note(text);
    return [{ type: 'message', text }];
  }
}
