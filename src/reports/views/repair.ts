import { TRIAL_RECORD } from '../../arena/record/events.ts';
import { diffPaths, patchFiles, readStoredFiles } from '../../arena/repair/patch.ts';
import { type RepairResult, readOpening, readRepair } from '../../arena/repair/results.ts';
import { readTrial } from '../../arena/results/trial.ts';
import type { RecordInfo, Records } from '../../evidence/record.ts';
import { decodeExactly } from '../../evidence/text.ts';
import { readStored } from '../../evidence/validate.ts';

export interface RepairView extends RepairResult {
  /** Whether the skill is a folder that the patch could be applied to. Only the server can tell. */
  writable?: boolean;
  /** The text of each file that the patch changes, once it is applied. */
  files: Record<string, string>;
  /** How many cards the rematch plays again, and whether any of them costs money. */
  rematch: { lost: number; won: number; paid: boolean };
  /** The rematch's matches so far. */
  matches: RecordInfo[];
  /** The newest proposal for the same defeat, if this one was superseded. */
  successor?: string | undefined;
}

export function repairView(records: Records, prefix: string): RepairView {
  const { id } = records.find(prefix);
  const repair = readRepair(records, id);
  const { lost, won } = readOpening(records, id);
  const newest = records.children(repair.origin).findLast(({ kind }) => kind === 'repair')?.id;
  const open = repair.status === 'pending' && !repair.imported;
  return {
    ...repair,
    files: open ? patchedTexts(records, lost[0]?.id ?? '', repair.patch) : {},
    rematch: {
      lost: lost.length,
      won: won.length,
      paid: (open || repair.resumable) && [...lost, ...won].some((trial) => !readTrial(records, trial.id).simulated),
    },
    matches: records.children(id).filter(({ kind }) => kind === 'match'),
    successor: repair.status === 'superseded' && newest !== id ? newest : undefined,
  };
}

function patchedTexts(records: Records, trial: string, patch: string): Record<string, string> {
  const opened = readStored(records, TRIAL_RECORD, trial)[0]?.body;
  const before = opened?.type === 'trial-opened' ? readStoredFiles(opened, records.blob) : undefined;
  if (!before || opened?.type !== 'trial-opened') return {};
  const after = patchFiles(before, patch, opened.skill?.folder ?? '');
  return Object.fromEntries(
    diffPaths(before, after).flatMap((path) =>
      after.has(path) ? [[path, decodeExactly(after.get(path)?.bytes)]] : [],
    ),
  );
}
