import { readMatch } from '../arena/results/match.ts';
import { rejudgeRecords } from '../arena/results/todays-rules.ts';
import { readTrial } from '../arena/results/trial.ts';
import type { RecordResult, Verification } from '../evidence/bundle/verification.ts';
import type { Records } from '../evidence/record.ts';
import { attempt } from '../system/errors.ts';
import { type ShownStatus, showMatch, showTrial } from './result.ts';
import { showRematch } from './views/repair.ts';

/** Names each victory of a bundle that is not a plain one, as every other report does. */
export function markVictories(verification: Verification, open: () => Records): Verification {
  const won = verification.records.filter(({ outcome, leftOut }) => outcome === 'victory' && leftOut.length === 0);
  if (verification.status === 'failed' || won.length === 0) return verification;
  const records = rejudgeRecords(open());
  const trials = new Map(
    won.flatMap(({ id, kind }) => (kind === 'trial' && attempt(() => [[id, readTrial(records, id)] as const])) || []),
  );
  const show = ({ id, kind }: RecordResult): ShownStatus | undefined => {
    if (kind === 'match') return showMatch(readMatch(records, id, trials));
    if (kind === 'repair') return showRematch(records, id, trials);
    const trial = trials.get(id);
    return trial && showTrial(trial);
  };
  const shown = new Map(won.map((record) => [record, attempt(() => show(record))]));
  const mark = (record: RecordResult): RecordResult => {
    const own = shown.get(record);
    return own && own.look !== 'victory' ? { ...record, shown: own } : record;
  };
  return { ...verification, records: verification.records.map(mark) };
}
