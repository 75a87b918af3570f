import { lastOf, type Records } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { checkFormat } from '../record.ts';
import { type Classified, classify } from './classify.ts';
import { RETIREMENT_RECORD, SMOKE_FORMAT, SMOKE_RECORD, type Smoked } from './record.ts';
import { type Triage, triageOf } from './triage.ts';

export interface SmokeResult extends Classified, Omit<Smoked, 'type' | 'format' | 'expected' | 'observed'> {
  id: string;
  createdAt: string;
  exitCode: number | null;
  timedOut: boolean;
  triage: Triage[];
  retired?: { reason: string; at: string } | undefined;
}

export function readSmoke(records: Records, id: string): SmokeResult {
  const smoked = lastOf(readEvents(records, SMOKE_RECORD, id), 'smoked');
  checkFormat(smoked, id, SMOKE_FORMAT);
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
