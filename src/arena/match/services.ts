import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import { leaseScratch } from '../../evidence/scratch.ts';
import { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import { clearAway } from '../../system/files.ts';
import type { Arena } from '../trial/trial.ts';
import { ArmedMachines } from '../workspace/saved.ts';
import { Templates } from '../workspace/scenario/templates.ts';
import { Scratch } from '../workspace/scratch.ts';
import { confine } from './host.ts';
import type { Plan } from './plan.ts';
import { playable } from './playable.ts';
import { learnInputs } from './secrets.ts';

/**
 * Opens the store and finds the sandbox for `use`, which gets the part of the plan that can run here.
 * If that store is itself temporary, a `lasting` one must hold the lease, or a kill would leave the machines for good.
 */
export async function withArena<T>(
  wanted: Plan,
  use: (arena: Arena, plan: Plan) => Promise<T>,
  lasting?: Store,
): Promise<T> {
  const { options } = wanted;
  const store = new Store(options.home);
  const lessee = lasting ?? store;
  learnInputs(store.redactor, wanted);
  // Also aborted at the end, for anything that is still running.
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  let folder: string | undefined;
  let templates: Templates | undefined;
  try {
    folder = leaseScratch(lessee);
    const { host, gitOnly, notices } = await confine(wanted, store, folder);
    const plan = playable({ ...wanted, notices: [...notices, ...wanted.notices] }, host, gitOnly);
    const scratch = new Scratch(folder, host);
    templates = new Templates(plan, scratch, signal, store.redactor);
    await templates.proveOwn();
    const inOrder = new PQueue({ concurrency: 1 });
    const armed = new ArmedMachines(scratch, signal);
    return await use(
      {
        store,
        scratch,
        templates,
        armed,
        inOrder,
        gitOnly,
        signal,
        cancel: (reason) => over.abort(reason),
        hung: new Set(),
      },
      plan,
    );
  } catch (error) {
    if (error instanceof CrashtestError) {
      // It may quote what a set-up printed.
      store.redactor.learnFrom(error.message);
      error.message = store.redactor.text(error.message);
      error.stack = store.redactor.text(error.stack ?? '');
    }
    throw error;
  } finally {
    over.abort();
    await templates?.settled();
    // What resists is left to `release`, which keeps it leased.
    if (folder) await clearAway(folder).catch(() => {});
    if (folder) lessee.release(folder);
    store.close();
  }
}
