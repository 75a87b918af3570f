import { CrashtestError } from '../../system/errors.ts';
import { learnRecords } from '../learn-stored.ts';
import type { EventBody } from '../record.ts';
import type { Store } from '../store.ts';
import { BUNDLE_FORMAT, BUNDLE_VERSION, type Bundle, digestOf, packBlob, recordHash } from './format.ts';
import { currentIdentity, type Identity } from './identity.ts';
import { checkSize } from './parse.ts';
import { findSecrets, Masker, Rewriter } from './rewrite.ts';
import { type Loaded, loadFamily, selectRecords } from './select.ts';
import { textsOf } from './texts.ts';
import { listWithheld } from './withheld.ts';

/** What an export needs to know about the kinds of record, which belong to higher floors. */
export interface Rigs {
  /** The kinds whose children can each be verified without the others. */
  independent: readonly string[];
  /** Text in an event that only looks like a secret, because a fault made it up. */
  madeUp(body: EventBody): string[];
  /** Everything that comes out otherwise than it is stored. */
  failures(bundle: Bundle): Failure[];
}

interface Failure {
  record: string;
  check: string;
  message: string;
  /** Withheld text may be the reason. */
  masked: boolean;
  /** What today's rules give, where older ones gave what is stored. */
  today?: string | undefined;
}

export interface ExportOptions {
  rigs: Rigs;
  /** Crashtest's version. */
  madeBy: string;
  identity?: Identity;
}

type Blobs = ReadonlyMap<string, Uint8Array>;

/** A record with its parents and descendants, redacted, scanned again and verified. It is not yet signed. */
export async function exportBundle(store: Store, prefix: string, options: ExportOptions): Promise<Bundle> {
  const { rigs, madeBy, identity = currentIdentity() } = options;
  const subject = store.find(prefix).id;
  // Records that are left out are masked too, so that a parent names its children alike in every bundle.
  const family = store.database.snapshot(() => loadFamily(store, subject));
  const kept = selectRecords(family, subject, rigs.independent);
  const originals = new Map(hashesOf(family).map((hash) => [hash, store.blob(hash) ?? new Uint8Array()]));
  const bodies = family.flatMap(({ events }) => events.map(({ body }) => body));
  const madeUp = bodies.flatMap(rigs.madeUp);
  const texts = textsIn(family, originals);
  store.redactor.spare(madeUp);
  const credentialFiles = learnRecords(store.redactor, bodies, originals);
  store.redactor.learnFrom(family.map(({ title }) => title));
  const secretsIn = async (texts: Set<string>): Promise<string[]> =>
    (await findSecrets(texts)).filter((secret) => !madeUp.some((text) => text.includes(secret)));

  const build = (mask: (text: string) => string): { bundle: Bundle; blobs: Blobs } => {
    const rewriter = new Rewriter(family, originals, mask);
    const copies = family.map((record) => ({
      ...record,
      title: mask(record.title),
      events: rewriter.events(record),
      leftOut: family.flatMap(({ id, parent }) => (parent === record.id && !kept.has(id) ? id : [])),
    }));
    const records = copies
      .filter(({ id }) => kept.has(id))
      .map(({ imported, ...record }) => ({ ...record, hash: recordHash(record) }));
    const blobs = new Map(hashesOf(records).map((hash) => [hash, rewriter.blobs.get(hash) ?? new Uint8Array()]));
    checkSize([...blobs.values()].reduce((sum, bytes) => sum + bytes.length, 0));
    const bundle = sealed({
      ...{ format: BUNDLE_FORMAT, version: BUNDLE_VERSION, madeBy, subject },
      withheld: listWithheld(records, (hash) => blobs.get(hash)),
      notRecomputable: [],
      records,
      blobs: Object.fromEntries([...blobs].map(([hash, bytes]) => [hash, packBlob(bytes)])),
    });
    return { bundle, blobs };
  };

  const masker = new Masker(await secretsIn(texts), store.redactor, identity, credentialFiles);
  const { bundle, blobs } = build((text) => masker.text(text));
  const isClean = async (texts: Set<string>): Promise<boolean> =>
    [...texts].every((text) => masker.text(text) === text) && (await secretsIn(texts)).length === 0;
  if (!(await isClean(textsIn(bundle.records, blobs)))) {
    for (const record of bundle.records) if (!(await isClean(textsIn([record], blobs)))) throw stillThere(record.id);
    throw stillThere(subject);
  }

  const differing = rigs.failures(bundle).filter(({ today, masked }) => today === undefined || masked);
  if (differing.length === 0) return bundle;
  const plain = rigs.failures(build((text) => text).bundle);
  // A change that today's rules make without the masks too is not the masks' doing.
  const describe = ({ record, check, today }: Failure): string => `${record} ${check} ${today}`;
  const rejudged = new Set(plain.filter(({ today }) => today !== undefined).map(describe));
  const failures = differing.filter((failure) => !rejudged.has(describe(failure)));
  // Redaction is to blame only for what held before it. An imported record was redacted already.
  const own = (id: string): boolean => !store.find(id).imported;
  const before = plain.filter(({ record, today }) => today === undefined && own(record));
  const fault = before[0] ?? failures.find(({ masked }) => !masked);
  if (fault) throw unverifiable(fault.record, fault.message);
  return sealed({ ...bundle, notRecomputable: failures.map(({ record, check }) => ({ record, check })) });
}

/** The bytes of a bundle's file. */
export function serialise(bundle: Bundle): Uint8Array {
  checkSize(bundle.records.reduce((sum, record) => sum + JSON.stringify(record).length, 0));
  const bytes = Buffer.from(`${JSON.stringify(bundle)}\n`);
  checkSize(bytes.length);
  return bytes;
}

const sealed = (bundle: Omit<Bundle, 'digest'>): Bundle => ({ ...bundle, digest: digestOf(bundle) });

function hashesOf(records: readonly Pick<Loaded, 'events'>[]): string[] {
  return [...new Set(records.flatMap(({ events }) => events.flatMap(({ blobs }) => blobs)))];
}

function textsIn(records: readonly Pick<Loaded, 'title' | 'events'>[], blobs: Blobs): Set<string> {
  return textsOf(
    records.map(({ title, events }) => [title, events.map(({ body }) => body)]),
    hashesOf(records).flatMap((hash) => blobs.get(hash) ?? []),
  );
}

function stillThere(record: string): CrashtestError {
  const problem = `After redaction, record ${record} still holds a secret, a home path or a user name.`;
  return new CrashtestError('secret-remains', `${problem} Nothing was written.`, {
    next: `Find it with \`crashtest show ${record}\`, take it out of the skill or repository, and run again.`,
  });
}

function unverifiable(record: string, message: string): CrashtestError {
  return new CrashtestError(
    'export-unverifiable',
    `Record ${record} would not verify, so nothing was written. ${message}`,
    {
      next: 'If it was imported in part, import the rest. If another version of Crashtest made it, run it again.',
    },
  );
}
