import type { Approver } from '../../evidence/approval-events.ts';
import { approve, pendingBytes, reject } from '../../evidence/approvals.ts';
import type { Envelope } from '../../evidence/signing/envelope.ts';
import type { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import type { PatchEvent } from '../record.ts';
import { Refusal } from '../refusal.ts';
import { approvalStatement } from '../rules/terms.ts';
import { checkStage, type FixContext, requirePart, runStep } from '../session.ts';
import type { Fix } from '../state.ts';

export interface ApproveOptions {
  /** Shows the patch and asks. It says how the person answered, or throws. */
  confirm(id: string): Promise<Approver>;
  key?: string | undefined;
}

/** Throws unless `hash` is the whole hash of the patch that waits. */
function checkHash(store: Store, fix: Fix, hash: string): string {
  checkStage(fix, 'approve', ['proposed']);
  const { proposal } = requirePart(fix.patch);
  try {
    pendingBytes(store, proposal, hash);
    return proposal;
  } catch (error) {
    if (!(error instanceof CrashtestError)) throw error;
    const next = 'Read the patch that waits now, with `crashtest fix status`.';
    if (error.code !== 'wrong-hash') throw new Refusal(error.code, error.message, 'Nothing was approved.');
    const stale = fix.events.some((each) => each.type === 'patch-offered' && hash.toLowerCase().includes(each.hash));
    if (stale) throw new Refusal('stale-hash', 'That hash is stale: a newer patch has replaced that one.', next);
    throw new Refusal('wrong-hash', 'That is not the hash of the proposed patch, so nothing was approved.', next);
  }
}

/** Records a person's yes. It reads and writes only the store. */
export function recordApproval(store: Store, fix: Fix, hash: string, by: Approver, envelope?: Envelope): void {
  store.atOnce(() => {
    const writer = approve<PatchEvent>(store, checkHash(store, fix, hash), hash, by);
    writer.close('finished', 'approved', envelope ? [{ type: 'approval-signed', envelope }] : []);
  });
}

export function approvePatch(context: FixContext, hash: string, { confirm, key }: ApproveOptions): Promise<string> {
  return runStep(context, 'approve', ['proposed'], async ({ store, fix, signal }) => {
    checkHash(store, fix, hash);
    const by = await confirm(fix.id);
    if (key === undefined) return recordApproval(store, fix, hash, by);
    const { signStatement } = await import('../../evidence/signing/sign.ts');
    const statement = approvalStatement(fix.id, fix.opened, requirePart(fix.locked), requirePart(fix.patch));
    return recordApproval(store, fix, hash, by, await signStatement(statement, key, signal));
  });
}

export function recordRejection(store: Store, fix: Fix, reason?: string): void {
  checkStage(fix, 'reject', ['proposed']);
  reject(store, requirePart(fix.patch).proposal, reason);
}

export function rejectPatch(context: FixContext, reason: string | undefined): Promise<string> {
  return runStep(context, 'reject', ['proposed'], async ({ store, fix }) => recordRejection(store, fix, reason));
}
