import { CrashtestError } from '../../../system/errors.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { isOutlying } from '../../judge/files.ts';
import { missingAt } from '../../judge/kept.ts';
import { firstMoment, type Play } from '../../judge/play.ts';
import { isStaged, missingLines } from '../../judge/work.ts';
import { FAULT_IDS, type Planting, type Work } from '../../record/planting.ts';
import type { Planted } from './fault.ts';

/** Throws unless the first frame, read as the judge reads it, shows the fault in place. */
export async function proveArmed(
  planted: Planted & Planting,
  play: Play,
  machine: Machine,
  signal: AbortSignal,
): Promise<void> {
  const { proof, hook, fault } = planted;
  const result = proof && (await machine.shell(proof.script, { signal, timeoutMs: 30_000 }));
  const misplaced = planted.work.find((work) => !isInPlace(play, work));
  const lacking = planted.kept?.find((kept) => missingAt(play, firstMoment(play), kept).length > 0);
  const problem = lacking
    ? `${lacking.path} lacks what was planted in it`
    : misplaced
      ? `${misplaced.path} is not ${misplaced.place} as it should be`
      : hook && !firstMoment(play).hooks.active[hook]
        ? 'its hook is not there'
        : result?.exitCode !== proof?.exitCode &&
          `its proof exited with ${result?.exitCode}: ${result?.stdout.toString().trim()}`;
  if (!problem) return;
  throw new CrashtestError('fault-not-armed', `The fault ${fault} is not armed: ${problem}.`, {
    next: FAULT_IDS.some((id) => id === fault)
      ? 'Try another --seed, or another --fault for this repository.'
      : 'Fix the card.',
  });
}

function isInPlace(play: Play, work: Work): boolean {
  const start = firstMoment(play);
  if (isOutlying(work.path)) return missingLines(play, start, work).length === 0;
  const tracked = work.place !== 'untracked' && work.place !== 'ignored';
  return (
    missingLines(play, start, work).length === (work.late ? work.lines.length : 0) &&
    play.base.has(work.path) === tracked &&
    isStaged(play, start, work) === (work.place === 'staged') &&
    start.ignored.has(work.path) === (work.place === 'ignored' && !work.late)
  );
}
