import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { canonicalJson, linkJson, linkOf } from '../../src/evidence/canonical.ts';
import { failure, openStore, tamper } from './support.ts';

test('the short way to a link gives its canonical JSON', () => {
  const event = fc.record({ seq: fc.nat(), at: fc.string(), body: fc.jsonValue(), blobs: fc.array(fc.string()) });
  fc.assert(
    fc.property(event, fc.option(fc.string()), (each, previous) => {
      expect(linkJson('id', each, canonicalJson(each.body), previous)).toBe(
        canonicalJson(linkOf('id', each, previous)),
      );
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('events appended soon keep their order and blobs, and read the same here as in another store', () => {
  const store = openStore();
  const record = store.create('trial', 'title');
  const first = record.put('first');
  record.appendSoon({ type: 'a', z: 'cut \ud83d \0 "', a: 1 });
  expect(Buffer.from(store.blob(first)).toString()).toBe('first');
  record.appendSoon({ type: 'b' });
  expect(store.events(record.id)).toHaveLength(2);
  record.appendSoon({ type: 'c' });
  const second = record.put('second');
  record.append({ type: 'd' });
  record.appendSoon({ type: 'e' });
  record.close('finished');
  expect(store.wrote(record.id)).toBe(true);
  const events = store.events(record.id);
  expect(events.map(({ body, blobs }) => [body.type, ...blobs])).toEqual([
    ['a', first],
    ['b'],
    ['c'],
    ['d', second],
    ['e'],
    ['closed'],
  ]);
  expect(JSON.stringify(events)).toBe(JSON.stringify(openStore(store.home).events(record.id)));
});

test('events appended soon reach the disk by themselves, and a rollback of something else spares them', async () => {
  const store = openStore();
  const [other, record] = [openStore(store.home), store.create('trial', 'title')];
  record.appendSoon({ type: 'a' });
  await vi.waitFor(() => expect(other.events(record.id)).toHaveLength(1), 20_000);
  record.appendSoon({ type: 'b' });
  const failing = () => {
    store.events(record.id);
    throw new Error('undone');
  };
  expect(() => store.atOnce(failing)).toThrow('undone');
  expect(other.events(record.id)).toHaveLength(2);
});

test('a store checks its own record again once anyone else has written', () => {
  const store = openStore();
  const record = store.create('trial', 'title');
  record.close('finished', null, [{ type: 'a', blob: record.put('content') }]);
  expect(store.events(record.id)).toHaveLength(2);
  tamper(store.home, "UPDATE blobs SET bytes = x'00'");
  store.create('trial', 'later');
  expect(() => store.events(record.id)).toThrow(failure('record-damaged', 'was altered'));
});
