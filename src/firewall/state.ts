import { type Approver, type Decision, decisionOf } from '../evidence/approval-events.ts';
import { type EventSource, lastOf } from '../evidence/record.ts';
import type { Envelope } from '../evidence/signing/envelope.ts';
import { readEvents } from '../evidence/validate.ts';
import { CrashtestError } from '../system/errors.ts';
import {
  type Advisory,
  FIX_RECORD,
  type FixEvent,
  type Locked,
  type Offered,
  type Opened,
  PATCH_RECORD,
  type PatchEvent,
  type Verified,
} from './record.ts';

export type FixStage = 'initialised' | 'locked' | 'proposed' | 'approved' | 'applied' | 'verified' | 'aborted';

export interface Patch extends Offered {
  decision: Decision;
  /** Why it was rejected, if the person said. */
  reason: string | undefined;
  approval: { hash: string; by: Approver; envelope: Envelope | undefined } | undefined;
  advisory: Advisory | undefined;
}

/** The state of a fix. Only the newest patch counts. */
export interface Fix {
  id: string;
  stage: FixStage;
  events: FixEvent[];
  opened: Opened;
  locked: Locked | undefined;
  patch: Patch | undefined;
  applied: Extract<FixEvent, { type: 'patch-applied' }> | undefined;
  verified: Verified | undefined;
}

export type EventReader = <Body>(id: string) => Body[];

/** Reads a fix from its events. It does no I/O of its own, so a store and a bundle read alike. */
export function fixOf(id: string, read: EventReader): Fix {
  const events = read<FixEvent>(id);
  const [opened] = events;
  if (opened?.type !== 'fix-opened') {
    throw new CrashtestError('record-damaged', `Fix ${id} was never opened.`, { next: 'Start a new one.' });
  }
  const sinceUndo = events.slice(events.findLastIndex(({ type }) => type === 'patch-undone') + 1);
  const offered = lastOf(sinceUndo, 'patch-offered');
  const parts = {
    locked: lastOf(events, 'test-locked'),
    patch: offered && patchOf(offered, events, read<PatchEvent>(offered.proposal)),
    applied: lastOf(sinceUndo, 'patch-applied'),
    verified: lastOf(sinceUndo, 'fix-verified'),
  };
  return { id, events, opened, ...parts, stage: lastOf(events, 'fix-aborted') ? 'aborted' : stageOf(parts) };
}

export function readerOf(records: EventSource, fix: string): EventReader {
  return <Body>(id: string) => readEvents(records, id === fix ? FIX_RECORD : PATCH_RECORD, id) as Body[];
}

export const readFix = (records: EventSource, id: string): Fix => fixOf(id, readerOf(records, id));

function patchOf(offered: Offered, events: readonly FixEvent[], own: readonly PatchEvent[]): Patch {
  const approved = lastOf(own, 'approved');
  const advised = lastOf(events, 'advised');
  return {
    ...offered,
    decision: decisionOf(own),
    reason: lastOf(own, 'rejected')?.reason,
    approval: approved && { hash: approved.hash, by: approved.by, envelope: lastOf(own, 'approval-signed')?.envelope },
    advisory: advised?.hash === offered.hash ? advised.advisory : undefined,
  };
}

function stageOf({
  locked,
  patch,
  applied,
  verified,
}: Pick<Fix, 'locked' | 'patch' | 'applied' | 'verified'>): FixStage {
  if (verified) return 'verified';
  if (applied) return 'applied';
  if (patch?.decision === 'approved') return 'approved';
  if (patch?.decision === 'pending') return 'proposed';
  return locked ? 'locked' : 'initialised';
}

/** What to do at each stage. */
export const NEXT: Record<FixStage, { advice: string; command: string | null }> = {
  initialised: { advice: 'Write a test that fails, and lock its file.', command: 'crashtest fix lock <test file>' },
  locked: { advice: 'Write the fix as a diff, without applying it.', command: 'crashtest fix propose <patch file>' },
  proposed: { advice: 'A person reads the whole patch and approves it.', command: 'crashtest fix approve <SHA-256>' },
  approved: { advice: 'Write the approved bytes to the working tree.', command: 'crashtest fix apply' },
  applied: { advice: 'Run the locked test and the checks.', command: 'crashtest fix verify' },
  verified: { advice: 'Commit the test and the patched files.', command: null },
  aborted: { advice: 'This fix has ended.', command: null },
};
