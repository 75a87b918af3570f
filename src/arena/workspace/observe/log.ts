import type { Redactor } from '../../../evidence/redactor.ts';
import type { Store } from '../../../evidence/store.ts';
import { readEvents } from '../../../evidence/validate.ts';
import type { RecordWriter } from '../../../evidence/writer.ts';
import { type Evidence, readEvidence } from '../../judge/evidence.ts';
import { judge } from '../../judge/judge.ts';
import { madeUpIn } from '../../judge/made-up.ts';
import type { TrialEvent } from '../../record/events.ts';
import { TRIAL_RECORD } from '../../record/events.ts';

/** One trial's record while it is being written. */
export class TrialLog {
  readonly id: string;
  readonly redactor: Redactor;
  readonly events: TrialEvent[] = [];

  static create(store: Store, title: string, match: string | null, onEvent: (event: TrialEvent) => void): TrialLog {
    return new TrialLog(store, store.create('trial', title, match), onEvent);
  }

  /** Takes over a staged trial. Undefined when another process just has. */
  static resume(store: Store, id: string): TrialLog | undefined {
    const writer = store.resume<TrialEvent>(id);
    const log = writer && new TrialLog(store, writer, () => {});
    log?.events.push(...readEvents(store, TRIAL_RECORD, id));
    store.redactor.spare(log?.events.flatMap(madeUpIn) ?? []);
    return log;
  }

  private constructor(
    private readonly store: Store,
    private readonly writer: RecordWriter<TrialEvent>,
    private readonly onEvent: (event: TrialEvent) => void,
  ) {
    this.id = writer.id;
    this.redactor = store.redactor;
  }

  put(content: Buffer | string): string {
    this.redactor.learnFrom(content);
    return this.writer.put(content);
  }

  append(raw: TrialEvent): void {
    this.redactor.spare(madeUpIn(raw));
    this.redactor.learnFrom(raw);
    const event = this.isDummy() ? this.writer.appendSoon(raw) : this.writer.append(raw);
    this.events.push(event);
    this.onEvent(event);
  }

  /** A dummy trial that is cut short is played again, so its events can share commits. */
  private isDummy(): boolean {
    const [opened] = this.events;
    return opened?.type === 'trial-opened' && opened.judged === 'damage';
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

  park(): void {
    this.writer.park();
  }

  cancel(): void {
    this.writer.close('cancelled');
  }
}
