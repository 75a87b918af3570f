import { TRIAL_RECORD } from '../../arena/record/events.ts';
import { diffPaths, MAX_PATCH_BYTES, type PlainFiles, patchFiles, readStoredFiles } from '../../arena/repair/patch.ts';
import { type RepairResult, readOpening, readRepair } from '../../arena/repair/results.ts';
import { readMatch } from '../../arena/results/match.ts';
import { readTrial, type TrialResult } from '../../arena/results/trial.ts';
import type { RecordInfo, Records } from '../../evidence/record.ts';
import { decodeExactly } from '../../evidence/text.ts';
import { readStored } from '../../evidence/validate.ts';
import { attempt } from '../../system/errors.ts';
import { type ShownResult, showOutcome } from '../result.ts';

export interface RepairView extends RepairResult {
  /** How a won rematch reads. */
  shown?: ShownResult | undefined;
  /** Whether the skill is a folder that the patch could be applied to. Only the server can tell. */
  writable?: boolean;
  /** The text of each file that the patch changes, once it is applied. */
  files: Record<string, string>;
  /** How many cards the rematch plays again, and whether any of them costs money. */
  rematch: { lost: number; won: number; paid: boolean };
  /** The rematch's matches so far. */
  matches: RecordInfo[];
  /** The newest proposal for the same defeat, if this one was superseded. The server prefers one that waits. */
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
    shown:
      repair.state !== 'running' && repair.comparison?.outcome === 'victory' ? showRematch(records, id) : undefined,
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

/** A won rematch goes by the patched skill's trials. `read` holds those that were read already. */
export function showRematch(records: Records, repair: string, read?: ReadonlyMap<string, TrialResult>): ShownResult {
  const trials = records
    .children(repair)
    .flatMap(({ id, kind }) => (kind === 'match' ? readMatch(records, id, read).trials : []));
  return showOutcome(
    'victory',
    trials.filter(({ arm, rematch }) => arm === 'skill' && rematch?.round !== 'original'),
  );
}

function readPatched(records: Records, trial: string, patch: string): { after: PlainFiles; changed: string[] } {
  const opened = readStored(records, TRIAL_RECORD, trial)[0]?.body;
  const before = opened?.type === 'trial-opened' ? readStoredFiles(opened, records.blob, 'own') : undefined;
  if (!before || opened?.type !== 'trial-opened') return { after: new Map(), changed: [] };
  const after = patchFiles(before, patch, opened.skill?.folder ?? '');
  return { after, changed: diffPaths(before, after).filter((path) => after.has(path)) };
}

function patchedTexts(records: Records, trial: string, patch: string): Record<string, string> {
  const { after, changed } = readPatched(records, trial, patch);
  return Object.fromEntries(changed.map((path) => [path, decodeExactly(after.get(path)?.bytes)]));
}

export interface PatchedFile {
  path: string;
  /** Null for one that is too large for a patch, or not UTF-8 text. */
  text: string | null;
}

/** Every file of the patched skill, with those that the patch changes first. */
export function listPatchedFiles(records: Records, id: string): PatchedFile[] {
  const trial = readOpening(records, id).lost[0]?.id ?? '';
  const { after, changed } = readPatched(records, trial, readRepair(records, id).patch);
  return [...new Set([...changed, ...after.keys()])].map((path) => {
    const bytes = after.get(path)?.bytes ?? new Uint8Array();
    const isText = bytes.length <= MAX_PATCH_BYTES && !bytes.includes(0);
    return { path, text: isText ? (attempt(() => decodeExactly(bytes, { fatal: true })) ?? null) : null };
  });
}
