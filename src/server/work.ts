import type { Progress } from '../arena/match/options.ts';
import type { ModelChoice } from '../arena/repair/advice/advisor.ts';
import type { Store } from '../evidence/store.ts';
import type { ModelSettings } from '../journeys/model.ts';
import type { ExportSettings } from '../journeys/review/settings.ts';
import type { RunOptions } from '../journeys/types.ts';
import { CrashtestError } from '../system/errors.ts';
import type { Budgets } from './budgets.ts';

/** What every group of routes is given. */
export interface Context {
  store: Store;
  work: Work;
  /** From the command's own flags. A page can't name a server. */
  model: Pick<ModelChoice, 'via' | 'model' | 'baseUrl'>;
  journeys: JourneySettings;
  budgets: Budgets;
  publicDemo: boolean;
}

/** From the command's own flags and environment too. */
export interface JourneySettings {
  /** Left out when no model may be asked. */
  model?: ModelSettings | undefined;
  access: Pick<RunOptions, 'allowLocal' | 'login' | 'secrets'>;
  github: ExportSettings;
}

/** Matches and journeys that go on after their request has been answered. All that they do is in the store. */
export class Work {
  private readonly stopping = new AbortController();
  readonly signal: AbortSignal = this.stopping.signal;
  private readonly running = new Set<Promise<unknown>>();

  constructor(readonly onFailure: (error: unknown) => void) {}

  /** Resolves to the first match's id once it has started, or to none if it needed none. It rejects with whatever refused it. */
  start(play: (onProgress: (progress: Progress) => void) => Promise<unknown>): Promise<string | undefined> {
    return new Promise((resolve, reject) => {
      let started = false;
      const playing = play((progress) => {
        started ||= progress.type === 'started';
        if (progress.type === 'started') resolve(progress.id);
      });
      this.finish(playing).then(
        () => resolve(undefined),
        (error: unknown) => (started ? this.onFailure(error) : reject(error)),
      );
    });
  }

  /** Lets `task` go on after its request was answered. `stop` waits for it, and `onFailure` hears if it fails. */
  follow(task: Promise<unknown>): void {
    void this.finish(task).catch(this.onFailure);
  }

  /** Makes `stop` wait for `task`, which the caller still awaits itself. */
  finish<T>(task: Promise<T>): Promise<T> {
    const done: Promise<unknown> = task.catch(() => {}).finally(() => this.running.delete(done));
    this.running.add(done);
    return task;
  }

  async stop(): Promise<void> {
    this.stopping.abort(new CrashtestError('cancelled', 'The Arcade was stopped.', { next: 'Start it again.' }));
    while (this.running.size > 0) await Promise.all(this.running);
  }
}
