import { CrashtestError } from '../system/errors.ts';
import { sha256 } from '../system/sha256.ts';
import { type ApprovalEvent, type Approver, type Decision, decisionOf } from './approval-events.ts';
import type { EventBody, RecordKind } from './record.ts';
import type { Store } from './store.ts';
import type { RecordWriter } from './writer.ts';

export interface Proposal<Body> {
  kind: RecordKind;
  title: string;
  parent: string | null;
  /** Of the pending proposals with one kind and scope, only the newest counts. */
  scope: string;
  /** What a person is to approve. */
  bytes: Buffer;
  /** The record's first events. */
  events: Body[];
}

const NOT_PENDING: Record<Exclude<Decision, 'pending'>, [code: string, problem: string, next: string]> = {
  approved: [
    'already-approved',
    'has been approved, and an approval is used once',
    'See its result with `crashtest show`.',
  ],
  rejected: ['already-rejected', 'was rejected', 'Propose again.'],
  superseded: ['superseded', 'was superseded by a newer proposal', 'Find that one with `crashtest list`.'],
};

/** Stores bytes for a person to approve, and gives the record's id. It then belongs to no process. */
export function propose<Body extends EventBody>(store: Store, proposal: Proposal<Body>): string {
  const { kind, scope, bytes } = proposal;
  if (!store.redactor.bytes(bytes).equals(bytes)) {
    throw new CrashtestError('holds-secret', 'The proposal holds one of your secrets, which is never stored.', {
      next: 'Take it out.',
    });
  }
  return store.atOnce(() => {
    const writer = store.create<Body | ApprovalEvent>(kind, proposal.title, proposal.parent);
    for (const event of proposal.events) writer.append(event);
    writer.append({ type: 'proposed', hash: writer.put(bytes), scope });
    writer.park('pending');
    // Every proposer keeps only the newest, so two at once still leave one.
    const pending = store.list().filter((each) => each.kind === kind && each.state === 'pending' && !each.imported);
    const [, ...older] = pending.filter(({ id }) => proposedIn(store, id)?.scope === scope);
    for (const { id } of older)
      store.resume<ApprovalEvent>(id)?.close('finished', 'superseded', [{ type: 'superseded' }]);
    return writer.id;
  });
}

/** The bytes that wait for approval, if `hash` is their whole hash. Changes nothing. */
export function pendingBytes(store: Store, id: string, hash: string): Buffer {
  if (store.find(id).state !== 'pending') throw notPending(store, id);
  return proposedBytes(store, id, hash);
}

/** The same for a proposal that may have been decided. */
export function proposedBytes(store: Store, id: string, hash: string): Buffer {
  const proposed = proposedIn(store, id);
  if (!proposed) throw notPending(store, id);
  const given = hash
    .trim()
    .toLowerCase()
    .replace(/^sha-?256:/, '');
  if (!/^[0-9a-f]{64}$/.test(given)) {
    throw new CrashtestError('partial-hash', 'An approval takes the whole SHA-256: 64 hexadecimal digits.', {
      next: `Read the proposal and copy its hash from \`crashtest show ${id}\`.`,
    });
  }
  const bytes = Buffer.from(store.blob(proposed.hash) ?? []);
  if (sha256(bytes) === given) return bytes;
  throw new CrashtestError('wrong-hash', 'That is not the hash of this proposal, so nothing was approved.', {
    next: `Read what is proposed now with \`crashtest show ${id}\`.`,
  });
}

/** Records a person's yes, and hands over the record. Of any number of tries, from any processes, one succeeds. */
export function approve<Body extends EventBody>(
  store: Store,
  id: string,
  hash: string,
  by: Approver,
): RecordWriter<Body | ApprovalEvent> {
  const bytes = pendingBytes(store, id, hash);
  // In one step, or a kill could use the proposal up with no approval on record.
  return store.atOnce(() => {
    const writer = store.resume<Body | ApprovalEvent>(id);
    if (!writer) throw notPending(store, id);
    writer.append({ type: 'approved', hash: sha256(bytes), by });
    return writer;
  });
}

export function reject(store: Store, id: string, reason: string | undefined): void {
  const writer = store.resume<ApprovalEvent>(id);
  if (!writer) throw notPending(store, id);
  writer.close('finished', 'rejected', [{ type: 'rejected', reason }]);
}

function proposedIn(store: Store, id: string): Extract<ApprovalEvent, { type: 'proposed' }> | undefined {
  return store.events<ApprovalEvent>(id).flatMap(({ body }) => (body.type === 'proposed' ? body : []))[0];
}

function notPending(store: Store, id: string): CrashtestError {
  const decision = decisionOf(store.events(id).map(({ body }) => body));
  if (decision === 'approved' && store.find(id).state === 'interrupted') {
    return new CrashtestError(
      'already-approved',
      `${id} was approved and then interrupted. An approval is used once.`,
      {
        next: 'Propose it again.',
      },
    );
  }
  const [code, problem, next] =
    decision === 'pending'
      ? ['not-pending', 'is being decided elsewhere, or was interrupted', 'Look at it with `crashtest show`.']
      : NOT_PENDING[decision];
  return new CrashtestError(code, `${id} ${problem}.`, { next });
}
