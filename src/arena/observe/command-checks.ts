import { copyInto } from '../../system/copy.ts';
import { putFile, removeTree } from '../../system/files.ts';
import type { Site } from '../../system/site/site.ts';
import type { Card } from '../cards/card.ts';
import type { CommandCheck } from '../record.ts';
import type { TrialLog } from '../trial/log.ts';
import type { Bench } from './judge-runs.ts';

const KEEP_BYTES = 16_384;

/** Runs a card's own checks on what an agent left, each in a copy of its own. */
export async function runCommandChecks(
  { scratch, template, signal, timeoutMs }: Bench,
  original: Site,
  { checks, checkFiles }: Pick<Card, 'checkFiles'> & { checks: readonly CommandCheck[] },
  log: TrialLog,
): Promise<void> {
  for (const { id, run } of checks) {
    const site = await scratch.copyOf(original, signal);
    try {
      for (const { path, bytes, executable } of checkFiles)
        putFile(site.path('opt', 'checks'), path, bytes, executable);
      await copyInto([template.site.path('src')], site.path('opt'), signal);
      const env = {
        CHECK_DIR: site.seen(site.path('opt', 'checks')),
        ORIGINAL_DIR: site.seen(site.path('opt', 'src', template.scenario.project)),
      };
      const { exitCode, timedOut, stdout } = await site.shell(run, { env, signal, timeoutMs, keepBytes: KEEP_BYTES });
      log.append({ type: 'check-ran', id, exitCode, timedOut, output: stdout.toString() });
    } finally {
      removeTree(site.root);
    }
  }
}
