import { copyInto } from '../../../system/copy.ts';
import { clearAway, putFile } from '../../../system/files.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import type { Card } from '../../cards/card.ts';
import type { CommandCheck } from '../../record/events.ts';
import type { TestContext } from './judge-runs.ts';
import type { TrialLog } from './log.ts';

const KEEP_BYTES = 16_384;

/** Runs a card's own checks on what an agent left, each in a copy of its own. */
export async function runCommandChecks(
  { scratch, template, signal, timeoutMs }: TestContext,
  original: Machine,
  { checks, checkFiles }: Pick<Card, 'checkFiles'> & { checks: readonly CommandCheck[] },
  log: TrialLog,
): Promise<void> {
  for (const { id, run } of checks) {
    const machine = await scratch.copyOf(original, signal);
    try {
      for (const { path, bytes, executable } of checkFiles)
        putFile(machine.path('opt', 'checks'), path, bytes, executable);
      await copyInto([template.machine.path('src')], machine.path('opt'), signal);
      const env = {
        CHECK_DIR: machine.seen(machine.path('opt', 'checks')),
        ORIGINAL_DIR: machine.seen(machine.path('opt', 'src', template.scenario.project)),
      };
      const { exitCode, timedOut, stdout } = await machine.shell(run, {
        env,
        signal,
        timeoutMs,
        keepBytes: KEEP_BYTES,
      });
      log.append({ type: 'check-ran', id, exitCode, timedOut, output: stdout.toString() });
    } finally {
      await clearAway(machine.root);
    }
  }
}
