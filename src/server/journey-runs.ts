import { type DemoNote, noteDemo } from '../journeys/catalogue/note.ts';
import { PUBLIC_LIMITS } from '../journeys/limits.ts';
import { startShop } from '../journeys/shop/server.ts';
import type { RunOptions, StartedRun } from '../journeys/types.ts';
import { requestCancel } from '../system/cancel-request.ts';
import { CrashtestError } from '../system/errors.ts';
import { HttpError } from './errors.ts';
import type { Context } from './work.ts';

const STOPPED = new CrashtestError('server-stopped', 'The server was stopped during the run.', {
  next: 'Run it again.',
});

/** The journeys that this server is running. */
export class JourneyRuns {
  private readonly running = new Set<{ id?: string; cancel: AbortController }>();

  constructor(private readonly context: Context) {
    context.work.signal.addEventListener('abort', () => {
      for (const { cancel } of this.running) cancel.abort(STOPPED);
    });
  }

  /** A demo run gets a new shop of its own, whatever URL its plan has, and nothing of the user's. */
  async start(client: string, demo: DemoNote | null, begin: (options: RunOptions) => StartedRun): Promise<string> {
    const { store, work, budgets, publicDemo, journeys } = this.context;
    if (this.running.size >= (publicDemo ? 1 : 3)) {
      const problem = publicDemo ? 'The demo runs one journey at a time.' : 'Three journeys are running.';
      throw new HttpError(429, 'busy', problem, 'Try again in a few seconds.', 5);
    }
    const slot: { id?: string; cancel: AbortController } = { cancel: new AbortController() };
    this.running.add(slot);
    if (work.signal.aborted) slot.cancel.abort(STOPPED);
    const opening = demo ? startShop(demo.shop) : undefined;
    const release = async (): Promise<void> => {
      this.running.delete(slot);
      await opening?.then((shop) => shop.close());
    };
    try {
      const shop = await opening;
      const where = shop ? { url: shop.url, allowLocal: true } : journeys.access;
      const options = { ...where, ...(publicDemo && { timeoutMs: PUBLIC_LIMITS.runMs }), signal: slot.cancel.signal };
      const { id, finished } = budgets.spend(client, 'runs', () => begin(options));
      slot.id = id;
      if (demo) noteDemo(store, id, demo);
      work.follow(finished.finally(release));
      return id;
    } catch (error) {
      slot.cancel.abort(STOPPED);
      await release();
      throw error;
    }
  }

  /** Whichever process runs it. */
  cancel(id: string): void {
    const { store } = this.context;
    const { state, imported } = store.find(id);
    if (state !== 'running' || imported)
      throw new HttpError(409, 'not-running', 'The journey is no longer running.', 'Its evidence is kept.');
    const slot = [...this.running].find((each) => each.id === id);
    if (slot) slot.cancel.abort();
    else requestCancel(store.home, id);
  }
}
