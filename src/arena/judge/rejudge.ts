import { type BlobReader, lastOf } from '../../evidence/record.ts';
import { CrashtestError } from '../../system/errors.ts';
import type { TrialEvent } from '../record/events.ts';
import type { Verdict } from '../record/verdict.ts';
import { judge } from './judge.ts';
import { getOldestRules, RULES_VERSION } from './version.ts';

/** The version of the rules that gave a trial's verdict, if it has one. Throws if that is newer than today's. */
export function readRulesVersion(events: readonly TrialEvent[]): number | undefined {
  const verdict = lastOf(events, 'verdict');
  if (!verdict) return undefined;
  // Release 0.1.0 recorded none.
  const version = verdict.rulesVersion ?? 1;
  if (version > RULES_VERSION) {
    throw new CrashtestError('record-too-new', `This trial was judged by rules ${version}, from a newer Crashtest.`, {
      next: 'Upgrade Crashtest to read it.',
    });
  }
  const format = lastOf(events, 'trial-opened')?.format ?? 1;
  if (Number.isInteger(version) && version >= getOldestRules(format)) return version;
  const named = verdict.rulesVersion === undefined ? 'names no rules' : `names rules ${version}`;
  throw new CrashtestError('record-damaged', `The verdict ${named}, which format ${format} does not allow.`, {
    next: 'Run the trial again, or restore the store from a backup.',
  });
}

export const isOlder = (rulesVersion: number | undefined): boolean =>
  rulesVersion !== undefined && rulesVersion < RULES_VERSION;

/** Today's verdict on a trial, if older rules judged it. */
export function rejudge(events: readonly TrialEvent[], blob: BlobReader): Verdict | undefined {
  if (!isOlder(readRulesVersion(events))) return undefined;
  return judge(
    events.filter(({ type }) => type !== 'verdict'),
    blob,
  );
}
