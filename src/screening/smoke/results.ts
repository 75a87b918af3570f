import { lastOf, type RecordInfo, type Records } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { checkFormat } from '../record.ts';
import { type Classified, classify, type SmokeStatus } from './classify.ts';
import { RETIREMENT_RECORD, SMOKE_RECORD, type Smoked } from './record.ts';
import { type Triage, triageOf } from './triage.ts';

export interface SmokeResult extends Classified, Omit<Smoked, 'type' | 'format' | 'expected' | 'observed'> {
  id: string;
  createdAt: string;
  exitCode: number | null;
  timedOut: boolean;
  triage: Triage[];
  retired?: { reason: string; at: string } | undefined;
}

export interface SmokeHistory {
  platform: string;
  /** The newest status, except that a pass after a failure that is still open is `partial`. */
  status: SmokeStatus | 'partial';
  /** The ids of failures that nobody has retired. */
  open: string[];
  /** Newest first. */
  runs: SmokeResult[];
}

export function readSmoke(records: Records, id: string): SmokeResult {
  const smoked = lastOf(readEvents(records, SMOKE_RECORD, id), 'smoked');
  checkFormat(smoked, id);
  const { type, format, expected, observed, ...about } = smoked;
  const classified = classify(expected, observed);
  const own = records.find(id);
  // Someone else's bundle can't close a failure of this machine's.
  const retirement = records
    .children(id)
    .find(({ kind, imported }) => kind === 'retirement' && imported === own.imported);
  const reason = retirement && lastOf(readEvents(records, RETIREMENT_RECORD, retirement.id), 'retired')?.reason;
  return {
    id,
    createdAt: own.createdAt,
    ...about,
    ...classified,
    exitCode: observed?.exitCode ?? null,
    timedOut: observed?.timedOut ?? false,
    triage: triageOf(classified.reasons),
    retired: retirement && reason ? { reason, at: retirement.createdAt } : undefined,
  };
}

/** Only live runs on this machine count: a saved log or a bundle could be of any install. `infos` are newest first. */
export function smokeHistory(records: Records, infos: readonly RecordInfo[]): SmokeHistory[] {
  const all = infos
    .filter(({ kind, state, imported }) => kind === 'smoke' && state === 'finished' && !imported)
    .map(({ id }) => readSmoke(records, id))
    .filter(({ logFile }) => logFile === undefined);
  return [...new Set(all.map(({ platform }) => platform))].sort().map((platform) => {
    const runs = all.filter((run) => run.platform === platform);
    const open = runs.filter(({ status, retired }) => status === 'fail' && !retired).map(({ id }) => id);
    const newest = runs[0]?.status ?? 'inconclusive';
    return { platform, status: newest === 'pass' && open.length > 0 ? 'partial' : newest, open, runs };
  });
}
