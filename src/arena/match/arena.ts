import { setMaxListeners } from 'node:events';
import { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import { leaseScratch, Scratch } from '../stage/scratch.ts';
import type { Arena } from '../trial/trial.ts';
import { confine } from './host.ts';
import type { Plan } from './plan.ts';
import { prepareScenarios } from './prepare.ts';
import { passedSecrets } from './secrets.ts';

/** Opens the store, finds the sandbox and builds the scenarios for `use`, and clears everything away afterwards. */
export async function withArena<T>(plan: Plan, use: (arena: Arena, notices: string[]) => Promise<T>): Promise<T> {
  const { options } = plan;
  const store = new Store(options.home);
  store.redactor.learn(passedSecrets(options.env));
  // Also aborted at the end, for anything that is still running.
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  let folder: string | undefined;
  let pending: unknown[] = [];
  try {
    folder = leaseScratch(store);
    const { host, gitOnly, notices } = await confine(plan, store, folder);
    const scratch = new Scratch(folder, host);
    const scenarios = await prepareScenarios(plan, scratch, signal);
    pending = [...scenarios.values()].map(({ baseline }) => baseline);
    return await use({ store, scratch, scenarios, gitOnly, signal, hung: new Set() }, notices);
  } catch (error) {
    if (error instanceof CrashtestError) {
      // It may quote what a set-up printed.
      error.message = store.redactor.text(error.message);
      error.stack = store.redactor.text(error.stack ?? '');
    }
    throw error;
  } finally {
    over.abort();
    await Promise.allSettled(pending);
    if (folder) store.release(folder);
    store.close();
  }
}
