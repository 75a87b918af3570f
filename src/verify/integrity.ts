import { type Bundle, type BundleRecord, digestOf, recordHash } from '../evidence/bundle/format.ts';
import type { Problem } from '../evidence/bundle/verification.ts';
import { listWithheld } from '../evidence/bundle/withheld.ts';
import { canonicalJson, linkOf } from '../evidence/canonical.ts';
import { portableHash, portableJsonHash } from '../evidence/portable.ts';
import { isClosed } from '../evidence/record.ts';

type Blobs = ReadonlyMap<string, Uint8Array | undefined>;

/** The ids of the exported record's parents. */
export function parentsOf({ records, subject }: Bundle): Set<string> {
  const parents = new Set<string>();
  for (const { id, parent } of records.toReversed())
    if (parent && (id === subject || parents.has(id))) parents.add(parent);
  return parents;
}

/** Every hash and link that doesn't hold. This knows nothing of what the events mean. */
export function checkIntegrity(bundle: Bundle, blobs: Blobs): Problem[] {
  const problems = [
    ...bundle.records.flatMap((record) => about(record.id, 'chain', chainProblems(record))),
    ...blobProblems(bundle, blobs),
    ...familyProblems(bundle),
  ];
  // These two follow from any change above, and would only bury it.
  if (problems.length > 0) return problems;
  const masks = listWithheld(bundle.records, (hash) => blobs.get(hash));
  if (canonicalJson(masks) !== canonicalJson(bundle.withheld)) {
    return about(null, 'withheld', ['The list of what was withheld does not match the masks in the evidence.']);
  }
  if (digestOf(bundle) === bundle.digest) return [];
  return about(null, 'digest', ["The bundle's digest, its header or its list of records was altered."]);
}

const about = (record: string | null, check: string, messages: Iterable<string>): Problem[] =>
  [...messages].map((message) => ({ record, check, message }));

function* chainProblems(record: BundleRecord): Generator<string> {
  const { id, events, state } = record;
  for (const [seq, event] of events.entries()) {
    if (event.seq !== seq) return yield `Event ${seq} is missing or out of place.`;
    if (event.hash !== portableJsonHash(linkOf(id, event, events[seq - 1]?.hash ?? null))) {
      return yield `Event ${seq} (${event.body.type}) was altered.`;
    }
  }
  // Only a match can be resumed.
  const reopened = (seq: number): boolean =>
    ['match', 'repair', 'screening'].includes(record.kind) && events[seq + 1]?.body.type === 'reopened';
  const end = events.findIndex(({ body }, seq) => body.type === 'closed' && !reopened(seq));
  const closedAs = events[end]?.body.state;
  if (end >= 0 && end < events.length - 1) yield `Event ${end + 1} comes after the record was closed.`;
  else if (end < 0 && isClosed(state)) yield `The event that closed it as ${state} is missing.`;
  else if (end >= 0 && (closedAs !== state || !isClosed(state))) {
    yield `Its state is given as ${state}, but it was closed as ${JSON.stringify(closedAs)}.`;
  } else if (recordHash(record) !== record.hash) {
    yield 'Its listing (kind, parent, state, date, title, outcome or children left out) was altered.';
  }
}

function* blobProblems({ records }: Bundle, blobs: Blobs): Generator<Problem> {
  const users = new Map<string, string>();
  for (const { id, events } of records.toReversed()) {
    for (const hash of events.flatMap((event) => event.blobs)) users.set(hash, id);
  }
  for (const [hash, record] of users) if (!blobs.has(hash)) yield* about(record, 'blob', [`Blob ${hash} is missing.`]);
  for (const [hash, bytes] of blobs) {
    const record = users.get(hash) ?? null;
    if (!bytes || portableHash(bytes) !== hash) yield* about(record, 'blob', [`Blob ${hash} was altered.`]);
    else if (!record) yield* about(null, 'blob', [`Blob ${hash} belongs to no event.`]);
  }
}

function* familyProblems(bundle: Bundle): Generator<Problem> {
  const parents = parentsOf(bundle);
  const seen = new Set<string>();
  for (const { id, parent, leftOut } of bundle.records) {
    const link = (message: string): Problem => ({ record: id, check: 'link', message });
    if (seen.has(id)) yield link('It is in the bundle twice.');
    if (parent === null && seen.size > 0) yield link('It has no parent, and is not the first record.');
    if (parent !== null && !seen.has(parent)) yield link(`Its parent ${parent} is missing.`);
    if (leftOut.length > 0 && !parents.has(id)) yield link('Children were left out, which only a parent may have.');
    seen.add(id);
  }
  if (!seen.has(bundle.subject)) yield* about(null, 'link', [`The exported record, ${bundle.subject}, is missing.`]);
}
