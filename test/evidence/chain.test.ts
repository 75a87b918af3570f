import { expect, test } from 'vitest';
import { eventHash } from '../../src/evidence/chain.ts';
import { sha256 } from '../../src/system/sha256.ts';
import { failure, openStore, tamper } from './support.ts';

function finished(store) {
  const record = store.create('trial', 'title');
  record.append({ type: 'frame', hash: record.put('content') });
  record.close('finished', 'defeat', [{ type: 'verdict', outcome: 'defeat' }]);
  return record.id;
}

test('the bytes under a hash never change, or stored records would stop verifying', () => {
  const event = { seq: 1, at: 'then', body: { type: 'é', a: 1.0 }, blobs: ['b'] };
  const bytes = '{"at":"then","blobs":["b"],"body":{"a":1,"type":"é"},"previous":"p","record":"r","seq":1}';
  expect(eventHash('r', event, 'p')).toBe(sha256(bytes));
});

test('SQLite itself refuses to change an event', () => {
  const store = openStore();
  finished(store);
  expect(() => tamper(store.home, "UPDATE events SET at = 'then'")).toThrow('append-only');
});

test.each([
  ["UPDATE events SET body = replace(body, 'defeat', 'victory')", 'event 1 was altered'],
  ["UPDATE events SET body = '{' WHERE seq = 1", 'event 1 was altered'],
  ["UPDATE events SET at = 'then' WHERE seq = 2", 'event 2 was altered'],
  ["UPDATE events SET blobs = '[]'", 'event 0 was altered'],
  ["UPDATE events SET blobs = 'null'", 'event 0 was altered'],
  ['DELETE FROM events WHERE seq = 1', 'event 1 is missing'],
  ['DELETE FROM events WHERE seq > 0', 'closed it as finished is missing'],
  ["UPDATE records SET state = 'cancelled'", 'closed it as cancelled is missing'],
  ["UPDATE blobs SET bytes = x'00'", `blob ${sha256('content')} was altered`],
  ['DELETE FROM blobs', `blob ${sha256('content')} is missing`],
])('detects %s', (sql, reason) => {
  const store = openStore();
  const id = finished(store);
  expect(store.events(id)).toHaveLength(3);
  tamper(store.home, `DROP TRIGGER events_are_append_only; ${sql}`);
  expect(() => store.events(id)).toThrow(failure('record-damaged', reason));
});

test("one record's events can't pass for another's", () => {
  const store = openStore();
  const [from, to] = [finished(store), store.create('trial', 'title').id];
  tamper(
    store.home,
    `INSERT INTO events SELECT '${to}', seq, at, body, blobs, hash, NULL FROM events WHERE record = '${from}'`,
  );
  expect(() => store.events(to)).toThrow(failure('record-damaged', 'event 0 was altered'));
});

test('a damaged blob does not spoil the next record with the same content', () => {
  const store = openStore();
  finished(store);
  tamper(store.home, "UPDATE blobs SET bytes = x'00'");
  expect(store.events(finished(store))).toHaveLength(3);
});
