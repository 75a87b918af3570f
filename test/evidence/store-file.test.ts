import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contentsOf, newUser } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { expectReadable, RELEASED, withLog } from './read-only.ts';
import { failure, openStore } from './support.ts';

test('a read-only mount is read whole, with its log, and left as it is', () => {
  const home = withLog();
  expectReadable(home, ['--ro-bind', home, home], 26, 'read-only file system');
});

const plain = () => folderWith({ 'store.db': RELEASED });

const cuts = (make, ...more) => [0, 1, 100, 4096, 409_600, 410_000, ...more].map((size) => [make.name, size, make]);

test.each([...cuts(plain, -1000), ...cuts(withLog)])(
  'a cut store is refused, and nothing is written over it: %s, %i',
  (_, size, make) => {
    const home = make();
    const file = join(home, 'store.db');
    truncateSync(file, size < 0 ? statSync(file).size + size : size);
    const read = () => ({ ...contentsOf(home), 'store.db-shm': '' });
    const before = read();
    expect(() => openStore(home)).toThrow(failure('store-failed', 'from a backup'));
    expect(read()).toEqual(before);
  },
);

test('a cut in the last page is refused, unless the log holds that page', () => {
  // A record's random id decides which pages its log holds.
  const met = new Set();
  for (let tries = 0; met.size < 2; tries++) {
    expect(tries).toBeLessThan(200);
    const home = withLog();
    const file = join(home, 'store.db');
    const [{ size }, log] = [statSync(file), readFileSync(`${file}-wal`)];
    const pages = [];
    for (let at = 32; at < log.length; at += 24 + 4096) pages.push(log.readUInt32BE(at));
    truncateSync(file, size - 1000);
    const held = pages.includes(size / 4096);
    if (held) expect(() => openStore(home)).not.toThrow();
    else expect(() => openStore(home)).toThrow(failure('store-failed', 'cut short'));
    met.add(held);
  }
});

test.each(['store.db-wal', 'mask.key', 'kept/0123456789abcdef/work'])('a deleted store is missed beside %s', (name) => {
  const home = folderWith({ [name]: 'left' });
  expect(() => openStore(home)).toThrow(failure('store-failed', 'is gone'));
  expect(Object.keys(contentsOf(home))).toEqual([name]);
});

test('an emptied store fails verify, and gc spares its files, while a new one verifies', async () => {
  const user = newUser();
  writeFiles(user.store, { 'notes.txt': 'Not ours.' });
  expect(await user.json('verify')).toMatchObject({ code: 0, checked: 0 });
  writeFiles(user.store, { 'store.db': '', 'kept/0123456789abcdef/work': 'left' });
  expect(await user.json('verify')).toMatchObject({ code: 1, status: 'failed', problems: [{ check: 'file' }] });
  expect((await user.run('gc', '--older-than', '0s')).code).toBe(2);
  expect(readdirSync(join(user.store, 'kept'))).toHaveLength(1);
});
