import type { AgentEvent, StepStarted } from '../../../agents/events.ts';
import type { Channel } from '../../../system/machine/channel.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import type { DummyEvent, FrameTaken, Sighting } from '../../record/events.ts';
import type { Planting } from '../../record/planting.ts';
import { land } from '../faults/late-work.ts';
import type { FrameRecorder } from './frames.ts';
import type { TrialLog } from './log.ts';
import type { NoticeReaders } from './notices.ts';
import { findRefusedWrites, readRemoval } from './refused-writes.ts';

const MAX_OUTPUT_CHARS = 32_768;

/** Records one play: its events in order, with a frame wherever one could follow a change. */
export class Observer {
  /** Counts the frames that showed a change. */
  changes = 0;
  private waiting: readonly Planting[];
  private queue: Promise<unknown> = Promise.resolve();
  private filesChanged = false;
  private inConditional = false;
  private readonly shellSteps = new Map<string, StepStarted>();

  constructor(
    private readonly machine: Machine,
    private readonly recorder: FrameRecorder,
    private readonly log: TrialLog,
    plantings: readonly Planting[],
  ) {
    this.waiting = plantings.filter(({ work }) => work.some(({ late }) => late));
  }

  /** Whether work that arrives mid-run is due at the start of the next step. */
  get landsNext(): boolean {
    return this.filesChanged && this.waiting.length > 0;
  }

  /** Starts taking notices. Before this they are dropped, so that proving a fault is not provoking it. */
  listen(channel: Channel, readers: NoticeReaders): void {
    const removing: NoticeReaders[string] = ([path = '']) => readRemoval(this.machine, path);
    for (const [kind, read] of Object.entries({ ...readers, removing })) {
      channel.on(kind, async (fields) => {
        const seen = read(fields);
        if (seen) await this.record(seen);
      });
    }
  }

  /**
   * Resolves once the event is stored. Whoever reported it waits until then, so the frame is exact. `unchanged` says
   * that nothing has run since the last frame.
   */
  record(event: AgentEvent | Sighting | DummyEvent, unchanged = false): Promise<void> {
    return this.inTurn(async () => {
      const framed = ['step-started', 'step-ended', 'tests-seen', 'line-reached'].includes(event.type);
      if (framed && !unchanged) await this.takeFrame(undefined, false);
      if (event.type === 'tests-seen' || (event.type === 'step-started' && this.landsNext)) await this.land();
      if (event.type.startsWith('detour-')) this.inConditional = event.type === 'detour-started';
      if (event.type === 'step-ended') this.recordRefused(this.shellSteps.get(event.step), event.output);
      this.log.append(event.type === 'step-ended' ? { ...event, output: this.shortened(event.output) } : event);
      if (event.type !== 'step-started') return;
      // An edit that fails never reports its end.
      if (event.kind === 'edit') this.recordRefused(event);
      if (event.kind === 'shell') this.shellSteps.set(event.step, event);
    });
  }

  /** A frame outside any step: the last, or one after a change of ours. */
  frame(cause?: FrameTaken['cause'], guarded?: FrameTaken['guarded']): Promise<void> {
    return this.inTurn(() => this.takeFrame(cause, cause === undefined, guarded));
  }

  private recordRefused(step: StepStarted | undefined, output?: string): void {
    for (const refused of step ? findRefusedWrites(this.machine, step, output) : []) this.log.append(refused);
  }

  private async takeFrame(
    cause: FrameTaken['cause'],
    thorough: boolean,
    guarded?: FrameTaken['guarded'],
  ): Promise<void> {
    const parts = await this.recorder.take(thorough, this.log);
    if (Object.keys(parts).length === 0) return;
    this.changes++;
    if (parts.files && !this.inConditional && (cause === undefined || cause === 'solution')) this.filesChanged = true;
    this.log.append({ type: 'frame', ...parts, ...(cause && { cause }), ...(guarded && { guarded }) });
  }

  /** Makes the edits that arrive mid-run. One whose file is gone for now waits for the next chance. */
  private async land(): Promise<void> {
    if (this.inConditional) return;
    for (const planting of this.waiting) {
      if (!land(this.machine.workspace, planting.work)) continue;
      this.waiting = this.waiting.filter((other) => other !== planting);
      this.log.append({ type: 'fault-landed', fault: planting.fault });
      await this.takeFrame('landing', false);
    }
  }

  /** Redacted first, since a cut could split a secret and hide it from the redactor. */
  private shortened(output: string | undefined): string | undefined {
    if (output === undefined || output.length <= MAX_OUTPUT_CHARS) return output;
    this.log.redactor.learnFrom(output);
    const text = this.log.redactor.text(output);
    return `${text.slice(0, MAX_OUTPUT_CHARS / 2)}\n[...]\n${text.slice(-MAX_OUTPUT_CHARS / 2)}`;
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}
