import { join } from 'node:path';
import { type ExportOptions, exportBundle, serialise } from '../../../evidence/bundle/export.ts';
import { leaseScratch } from '../../../evidence/scratch.ts';
import type { Store } from '../../../evidence/store.ts';
import { runTrial } from '../../trial/trial.ts';
import type { MatchSettings } from '../options.ts';
import { withServices } from '../services.ts';
import { JOB_FORMAT, jobSchema, type Reply } from './job.ts';
import { planOf, refusal, type WorkerSettings } from './unpack.ts';

export interface JobSettings extends WorkerSettings, Pick<MatchSettings, 'signal' | 'onProgress'> {
  /** The worker's own, which only keeps track of its temporary folders. */
  store: Store;
  exporting: ExportOptions;
}

/** Plays one job in a store of its own, and gives the trial as a bundle. */
export async function playJob(
  data: unknown,
  { store, exporting, signal, onProgress, ...settings }: JobSettings,
): Promise<Reply> {
  const job = jobSchema.safeParse(data).data;
  if (!job)
    throw refusal(`It reads only jobs of format ${JOB_FORMAT}.`, 'Run the same version of Crashtest on both machines.');
  const folder = leaseScratch(store);
  try {
    const wanted = await planOf(job, settings, folder);
    const secrecy = { hidden: [folder, store.home], private: [] };
    const own = { ...wanted.settings, home: join(folder, 'store'), signal, onProgress };
    return await withServices(
      { ...wanted, secrecy, settings: own },
      async (services, plan) => {
        const [trial] = plan.trials;
        if (!trial) return { skipped: plan.skipped[0]?.reason ?? '' };
        for (const message of plan.notices) onProgress?.({ type: 'notice', message });
        services.store.standIn({ ...job.match, kind: 'match' });
        const id = await runTrial(trial, { ...services, parent: job.match.id, onProgress });
        signal?.throwIfAborted();
        return { bundle: Buffer.from(serialise(await exportBundle(services.store, id, exporting))).toString() };
      },
      store,
    );
  } finally {
    store.release(folder);
  }
}
