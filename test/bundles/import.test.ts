import { expect, test } from 'vitest';
import { parseBundle } from '../../src/verify/verify.ts';
import { failure, openStore } from '../evidence/support.ts';
import { bundleOf, note, noteBundle, resealed } from './support.ts';

const everything = (store) => store.list().map((info) => ({ ...info, events: store.events(info.id) }));

test('an open record arrives as it is, and can never be resumed', async () => {
  const [source, target] = [openStore(), openStore()];
  const [staged, running] = [source.create('note', 'staged'), source.create('note', 'running')];
  staged.append({ type: 'noted' });
  staged.park();
  target.import([await bundleOf(source, staged.id), await bundleOf(source, running.id)]);
  const reopened = openStore(target.home);
  expect(reopened.list()).toMatchObject([
    { state: 'running', imported: true },
    { state: 'staged', imported: true },
  ]);
  expect(reopened.resume(staged.id)).toBeUndefined();
  expect(source.resume(staged.id)).toBeDefined();
});

test('of two copies of a record, the fuller arrives, and one that the store has stays', async () => {
  const [source, both, early] = [openStore(), openStore(), openStore()];
  const parent = source.create('note', 'parent');
  parent.append({ type: 'noted' });
  const before = await bundleOf(source, parent.id);
  const child = note(source, {}, { parent: parent.id });
  parent.close('finished');
  const after = await bundleOf(source, child);
  both.import([before, after]);
  expect(both.find(parent.id).state).toBe('finished');
  early.import([before]);
  expect(early.import([after]).map(({ result }) => result)).toEqual(['kept', 'added']);
  expect(early.find(parent.id).state).toBe('running');
});

test("a bundle can't add to or replace a store's own record, and a refusal imports nothing", async () => {
  const store = openStore();
  const id = note(store, { path: '/srv/people/alice' });
  const bundle = await bundleOf(store, id);
  const before = everything(store);
  expect(store.import([bundle])).toEqual([{ id, kind: 'note', result: 'kept' }]);

  const [innocent, [stranger]] = [await noteBundle(), (await noteBundle()).records];
  const joined = resealed({ ...bundle, records: [bundle.records[0], { ...stranger, parent: id }] });
  expect(() => store.import([innocent, joined])).toThrow(failure('import-conflict', 'another copy of note'));
  const other = resealed({ ...bundle, records: [{ ...bundle.records[0], kind: 'memo' }] });
  expect(() => store.import([innocent, other])).toThrow(failure('import-conflict', 'a different record'));
  expect(everything(store)).toEqual(before);
});

test('a file that is no bundle of ours is refused with its reason', async () => {
  const bundle = await noteBundle();
  const text = JSON.stringify(bundle, null, 2);
  for (const saved of [
    Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
  ]) {
    expect(parseBundle(saved)).toEqual(bundle);
  }
  for (const [content, code, message] of [
    ['', 'not-a-bundle', 'empty'],
    ['null', 'not-a-bundle', 'not a Crashtest bundle'],
    [text.slice(0, 200), 'bundle-mangled', 'cut short'],
    [text.replace('"seq": 1', '"seq": "1"'), 'bundle-mangled', 'records.0.events.1.seq'],
    [text.replace('"type": "noted"', '"type": "noted", "n": 1e999'), 'bundle-mangled', "can't be hashed"],
    ['{"format": "crashtest-bundle", "version": 2}', 'bundle-too-new', 'Upgrade'],
  ]) {
    expect(() => parseBundle(Buffer.from(content))).toThrow(failure(code, message));
  }
});
