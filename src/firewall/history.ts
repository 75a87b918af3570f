import { allOf, type EventSource, lastOf } from '../evidence/record.ts';
import type { FixEvent, PatchEvent } from './record.ts';
import { type Fix, type FixStage, fixOf, readerOf } from './state.ts';

export type Refused = Extract<FixEvent, { type: 'refused' }>;

/** What became of a patch that is no longer the fix's own. */
export interface Earlier {
  fate: 'rejected' | 'superseded' | 'undone';
  /** Where the fix stands now. */
  stage: FixStage;
  /** The id of the fix's patch now, if it has one. */
  later: string | null;
}

/** These say that a step came too early, and not that anything is wrong. */
const OUT_OF_ORDER = ['wrong-stage', 'not-approved'];

/** The fix as it stood while `proposal` was its patch. Undefined if it still is. */
export function readEarlier(
  records: EventSource,
  now: Fix,
  proposal: string,
): { fix: Fix; earlier: Earlier } | undefined {
  const start = now.events.findIndex((event) => event.type === 'patch-offered' && event.proposal === proposal);
  const end = now.events.findIndex(({ type }, at) => at > start && ['patch-offered', 'patch-undone'].includes(type));
  if (start === -1 || end === -1) return undefined;
  const read = readerOf(records, now.id);
  const fix = fixOf(now.id, <Body>(id: string) =>
    id === now.id ? (now.events.slice(0, end) as Body[]) : read<Body>(id),
  );
  const fate = fix.applied ? 'undone' : fix.patch?.decision === 'rejected' ? 'rejected' : 'superseded';
  return { fix, earlier: { fate, stage: now.stage, later: now.patch?.proposal ?? null } };
}

export interface Rejected {
  /** The id of the patch's own record. */
  id: string;
  hash: string;
  files: string[];
  reason: string | null;
}

/** Every patch of a fix that was rejected, oldest first. */
export function listRejected(records: EventSource, { id, events }: Fix): Rejected[] {
  const read = readerOf(records, id);
  return allOf(events, 'patch-offered').flatMap(({ proposal, hash, changes }) => {
    const rejected = lastOf(read<PatchEvent>(proposal), 'rejected');
    const files = changes.map(({ path }) => path);
    return rejected ? { id: proposal, hash, files, reason: rejected.reason || null } : [];
  });
}

/** The last refusal of a step since the fix last moved on. */
export function findStandingRefusal({ events }: Fix, step: string): Refused | undefined {
  const moved = events.findLastIndex(({ type }) => !['refused', 'advised', 'fix-aborted', 'closed'].includes(type));
  return allOf(events.slice(moved + 1), 'refused').findLast(
    (each) => each.step === step && !OUT_OF_ORDER.includes(each.code),
  );
}
