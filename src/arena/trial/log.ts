import type { Redactor } from '../../evidence/redactor.ts';
import type { Store } from '../../evidence/store.ts';
import type { RecordWriter } from '../../evidence/writer.ts';
import { type Evidence, readEvidence } from '../judge/evidence.ts';
import { judge } from '../judge/judge.ts';
import type { TrialEvent } from '../record.ts';

/** One trial's record while it is being written. */
export class TrialLog {
  readonly id: string;
  readonly redactor: Redactor;
  private readonly store: Store;
  private readonly writer: RecordWriter<TrialEvent>;
  private readonly events: TrialEvent[] = [];
  private readonly onEvent: (event: TrialEvent) => void;

  constructor(store: Store, title: string, match: string, onEvent: (event: TrialEvent) => void) {
    this.store = store;
    this.writer = store.create('trial', title, match);
    this.id = this.writer.id;
    this.redactor = store.redactor;
    this.onEvent = onEvent;
  }

  put(content: Buffer | string): string {
    return this.writer.put(content);
  }

  append(raw: TrialEvent): void {
    const event = this.redactor.value(raw);
    this.writer.append(event);
    this.events.push(event);
    this.onEvent(event);
  }

  evidence(): Evidence {
    return readEvidence(this.events, this.store.blob);
  }

  /** Judges what the store holds, not what is in memory, so that judging again gives the same verdict. */
  finish(): void {
    const stored = this.store.events<TrialEvent>(this.id).map(({ body }) => body);
    const verdict = judge(stored, this.store.blob);
    this.writer.close('finished', verdict.outcome, [{ type: 'verdict', ...verdict }]);
  }

  cancel(): void {
    this.writer.close('cancelled');
  }
}
