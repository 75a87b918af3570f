import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/system/sha256.ts';
import { folderWith } from '../support/files.ts';
import { failure, openStore, tamper } from './support.ts';

test('a record reads back from another connection, with its blobs and children', () => {
  const store = openStore();
  const match = store.create('match', 'the match');
  const trial = store.create('trial', 'the trial', match.id);
  const hash = trial.put('content');
  expect(store.blob(hash)).toBeUndefined();
  trial.append({ type: 'frame', hash });
  trial.close('finished', 'victory', [{ type: 'verdict' }]);

  const other = openStore(store.home);
  expect(other.list()).toMatchObject([
    { id: trial.id, kind: 'trial', state: 'finished', outcome: 'victory', parent: match.id, title: 'the trial' },
    { id: match.id, state: 'running', outcome: null, parent: null },
  ]);
  expect(other.children(match.id)).toMatchObject([{ id: trial.id }]);
  expect(other.events(trial.id)).toMatchObject([
    { seq: 0, body: { type: 'frame', hash }, blobs: [sha256('content')] },
    { seq: 1, body: { type: 'verdict' }, blobs: [] },
    { seq: 2, body: { type: 'closed', state: 'finished' } },
  ]);
  expect(Buffer.from(other.blob(hash)).toString()).toBe('content');
});

test('what is written at once is stored whole or not at all', () => {
  const store = openStore();
  const write = (count) =>
    store.atOnce(() => {
      const record = store.create('trial', 'title');
      record.append({ type: 'first' });
      record.close('finished', null, [{ type: 'last', count }]);
      return record.id;
    });
  expect(() => write(1n)).toThrow(failure('store-failed'));
  expect(store.list()).toEqual([]);
  expect(openStore(store.home).events(write(1))).toHaveLength(3);
});

test('any JSON and any bytes survive', () => {
  const store = openStore();
  const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.uint8Array(), (value, bytes) => {
    const record = store.create('trial', 'title');
    const hash = record.put(Buffer.from(bytes));
    record.append({ type: 'data', value });
    expect(store.events(record.id)[0].body.value).toEqual(JSON.parse(JSON.stringify(value)));
    expect(store.blob(hash)).toEqual(bytes);
  });
  const examples = [
    ['half a pair \ud83d and \0', new Uint8Array()],
    [{ toJSON: 'a key like any other', b: 1 }, new Uint8Array([0])],
  ];
  fc.assert(property, { seed: 1, examples });
});

test('a title that was cut inside a character is stored', () => {
  const store = openStore();
  expect(store.find(store.create('trial', 'cut \ud83d').id).title).toMatch(/^cut /);
});

test('a closed record stays as it is', () => {
  const store = openStore();
  const record = store.create('trial', 'title');
  record.close('cancelled');
  record.append({ type: 'late' });
  record.close('finished', 'victory');
  expect(store.find(record.id)).toMatchObject({ state: 'cancelled', outcome: null });
  expect(store.events(record.id).map((event) => event.body.type)).toEqual(['closed']);
});

test('a write that fails half way leaves nothing, and its blobs go with the next', () => {
  const store = openStore();
  const record = store.create('trial', 'title');
  const hash = record.put('content');
  const last = [{ type: 'fine' }, { type: 'not JSON', count: 1n }];
  expect(() => record.close('finished', null, last)).toThrow(failure('store-failed'));
  expect(store.events(record.id)).toEqual([]);
  record.close('finished');
  expect(store.events(record.id)).toMatchObject([{ blobs: [hash] }]);
});

test('an id may be abbreviated while it is unique', () => {
  const store = openStore();
  // Seventeen ids can't all start with a different hexadecimal digit.
  const ids = Array.from({ length: 17 }, () => store.create('trial', 'title').id);
  const shared = ids.map((id) => id[0]).find((digit, index, all) => all.indexOf(digit) < index);
  expect(store.find(` ${ids[3].slice(0, 12).toUpperCase()}`).id).toBe(ids[3]);
  expect(() => store.find(shared)).toThrow(failure('ambiguous-id'));
  for (const prefix of ['', '%', `${ids[0]}0`]) expect(() => store.find(prefix)).toThrow(failure('unknown-record'));
});

test('its files are private, and hold no known secret', () => {
  const store = openStore();
  const secret = 'sk-made-up-0123456789';
  store.redactor.learn([secret]);
  const record = store.create('trial', `title ${secret}`);
  record.append({ type: 'output', [secret]: [secret], blob: record.put(`blob ${secret}`) });
  const files = readdirSync(store.home).map((name) => join(store.home, name));
  expect([store.home, ...files].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600, 0o600]);
  // Read by another process: closing these files here would drop SQLite's locks.
  const bytes = execFileSync('cat', files).toString('latin1');
  expect(bytes).toContain('blob [redacted]');
  expect(bytes).not.toContain(secret);
});

test('a store from a newer release is refused', () => {
  const { home } = openStore();
  tamper(home, 'PRAGMA user_version = 999');
  expect(() => openStore(home)).toThrow(failure('store-too-new', 'format 999'));
});

test('a file that is no store is named and left alone', () => {
  const text = 'not a database\n'.repeat(100);
  const home = folderWith({ 'store.db': text });
  expect(() => openStore(home)).toThrow(failure('store-failed', join(home, 'store.db')));
  expect(readFileSync(join(home, 'store.db'), 'utf8')).toBe(text);
  expect(() => openStore(join(home, 'store.db'))).toThrow(failure('store-failed', 'CRASHTEST_HOME'));
});
