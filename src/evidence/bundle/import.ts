import { CrashtestError } from '../../system/errors.ts';
import { canonicalJson } from '../canonical.ts';
import type { Database } from '../database.ts';
import type { RecordInfo } from '../record.ts';
import { type Bundle, type BundleRecord, headOf } from './format.ts';

export interface Arrival extends Pick<BundleRecord, 'id' | 'kind'> {
  /** `kept`: the store has another copy, such as the unredacted one or an earlier one, and that stays. */
  result: 'added' | 'present' | 'kept';
}

type Held = Pick<RecordInfo, 'kind' | 'parent' | 'createdAt'> & { imported: number; head: string | null };

const HELD = `SELECT kind, parent, created_at AS createdAt, imported,
  (SELECT hash FROM events WHERE record = id ORDER BY seq DESC LIMIT 1) AS head FROM records WHERE id = ?`;

/** Each record once, with what became of it. Nothing that the store holds is changed. */
export function importBundles(database: Database, bundles: readonly Bundle[]): Arrival[] {
  const arrivals = new Map<string, Arrival>();
  database.transaction(() => {
    // Of two copies of a record that was still open, the fuller one should be the first to arrive.
    const fullest = new Map<string, BundleRecord>();
    for (const record of bundles.flatMap(({ records }) => records)) {
      if (record.events.length > (fullest.get(record.id)?.events.length ?? -1)) fullest.set(record.id, record);
    }
    for (const bundle of bundles) {
      for (const record of bundle.records) {
        const { id, kind } = record;
        const [held] = database.all<Held>(HELD, id);
        if (held && (held.kind !== kind || held.parent !== record.parent || held.createdAt !== record.createdAt)) {
          throw conflict(`The store has a different record with the id ${id}.`);
        }
        const best = fullest.get(id) ?? record;
        const copy = continues(best, headOf(record)) ? best : record;
        if (!held) {
          const parent = bundle.records.find((each) => each.id === record.parent);
          if (parent && !mayJoin(database, parent, copy)) {
            throw conflict(`Record ${id} belongs to another copy of ${parent.kind} ${parent.id} than the store's.`);
          }
          insert(database, copy, bundles);
        }
        const result = !held ? 'added' : held.head === headOf(record) ? 'present' : 'kept';
        if (!arrivals.has(id)) arrivals.set(id, { id, kind, result });
      }
    }
  });
  return [...arrivals.values()];
}

const continues = ({ events }: BundleRecord, head: string | null): boolean =>
  head === null || events.some(({ hash }) => hash === head);

/** A new child changes what its parent reports, so the store's parent must name it, or be the one it was verified with. */
function mayJoin(database: Database, parent: BundleRecord, child: BundleRecord): boolean {
  const [held] = database.all<Held>(HELD, parent.id);
  if (held?.imported && continues(parent, held.head)) return true;
  return database.all('SELECT 1 FROM events WHERE record = ? AND instr(body, ?)', parent.id, headOf(child)).length > 0;
}

function insert(database: Database, record: BundleRecord, bundles: readonly Bundle[]): void {
  const { id, kind, parent, state, createdAt, title, outcome } = record;
  database.run(
    'INSERT INTO records (id, kind, parent, state, created_at, title, outcome, imported) VALUES (?, ?, ?, ?, ?, ?, ?, 1)',
    ...[id, kind, parent, state, createdAt, title, outcome],
  );
  for (const { seq, at, body, blobs, hash } of record.events) {
    const row = [id, seq, at, canonicalJson(body), JSON.stringify(blobs), hash];
    database.run('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, NULL)', ...row);
    for (const name of blobs) {
      const blob = bundles.find((bundle) => name in bundle.blobs)?.blobs[name];
      if (!blob) throw new Error(`an unverified bundle lacks blob ${name}`);
      const bytes = 'text' in blob ? Buffer.from(blob.text) : Buffer.from(blob.base64, 'base64');
      database.run('INSERT INTO blobs VALUES (?, ?) ON CONFLICT DO NOTHING', name, bytes);
    }
  }
}

function conflict(problem: string): CrashtestError {
  return new CrashtestError('import-conflict', `${problem} Nothing was imported.`, {
    next: 'Import it into another store, by pointing CRASHTEST_HOME at a new folder.',
  });
}
