import type { Assignment } from './agent.ts';
import type { AgentEvent } from './events.ts';

/** Stores events one at a time, although an agent's hooks and its output arrive independently. */
export class EventQueue {
  /** The assignment's signal, which also aborts when an event could not be stored. */
  readonly signal: AbortSignal;
  private readonly assignment: Assignment;
  private readonly broken = new AbortController();
  private stored: Promise<void> = Promise.resolve();

  constructor(assignment: Assignment) {
    this.assignment = assignment;
    this.signal = AbortSignal.any([assignment.signal, this.broken.signal]);
  }

  /** Resolves once these events and all earlier ones are stored. It never rejects. */
  add(events: readonly AgentEvent[]): Promise<void> {
    this.stored = this.stored
      .then(async () => {
        for (const event of events) if (!this.signal.aborted) await this.assignment.emit(event);
      })
      .catch((error: unknown) => this.broken.abort(error));
    return this.stored;
  }
}
