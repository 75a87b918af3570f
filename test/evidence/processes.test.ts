import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { currentOwner, hasEnded } from '../../src/system/owner.ts';
import { folderWith } from '../support/files.ts';
import { programFrom } from '../system/support.ts';
import { openStore } from './support.ts';

const node = (...args) => promisify(execFile)(process.execPath, args);

const WRITER = `
  import { Store } from 'src/evidence/store.ts';
  const store = new Store(process.argv[2]);
  for (let trial = 0; trial < 10; trial++) {
    const record = store.create('trial', 'title');
    for (let n = 0; n < 10; n++) record.append({ type: 'step', blob: record.put('shared ' + n) });
    record.close('finished');
  }
  store.close();`;

test('several processes create and fill one store at once', async () => {
  const [program, home] = [await programFrom(WRITER), join(folderWith(), 'home')];
  await Promise.all(Array.from({ length: 6 }, () => node(program, home)));
  const store = openStore(home);
  const records = store.list().map(({ id, state }) => `${state} ${store.events(id).length}`);
  expect(records).toEqual(Array(60).fill('finished 11'));
});

test('opening a store twice in one process keeps it safe from a process that comes and goes', async () => {
  const program = await programFrom(WRITER);
  const first = openStore();
  const record = first.create('match', 'title');
  openStore(first.home);
  await node(program, first.home);
  record.close('finished');
  await node(program, first.home);
  const reader = await programFrom(`
    import { Store } from 'src/evidence/store.ts';
    console.log(new Store(process.argv[2]).find(process.argv[3]).state);`);
  expect((await node(reader, first.home, record.id)).stdout).toBe('finished\n');
  expect(first.list()).toHaveLength(21);
});

test('after kill -9, finished records are intact, the cut one is interrupted and its folder is cleared', async () => {
  const program = await programFrom(`
    import { writeSync } from 'node:fs';
    import { Store } from 'src/evidence/store.ts';
    const store = new Store(process.argv[2]);
    store.lease(process.argv[3]);
    store.create('trial', 'whole').close('finished', 'victory');
    const record = store.create('trial', 'cut');
    for (let n = 0; n < 20_000; n++) {
      record.append({ type: 'step', blob: record.put('blob ' + n) });
      if (n === 5) writeSync(1, 'ready');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
    }`);
  const [home, scratch] = [folderWith(), folderWith({ 'src/file': '' })];
  const child = spawn(process.execPath, [program, home, scratch]);
  onTestFinished(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  expect(openStore(home).list()).toMatchObject([{ state: 'running' }, { state: 'finished' }]);
  expect(existsSync(scratch)).toBe(true);

  child.kill('SIGKILL');
  await once(child, 'exit');
  const store = openStore(home);
  const [cut, whole] = store.list();
  expect([cut, whole]).toMatchObject([{ state: 'interrupted' }, { state: 'finished', outcome: 'victory' }]);
  expect(store.events(whole.id)).toHaveLength(1);
  expect(store.events(cut.id).length).toBeGreaterThan(6);
  expect(store.events(cut.id).at(-1).body).toEqual({ type: 'closed', state: 'interrupted' });
  expect(existsSync(scratch)).toBe(false);
  expect(() => store.lease(scratch)).not.toThrow();
});

test.each([
  ['this process', {}, false],
  ['an earlier process with the same id', { started: '1' }, true],
  ['a process from before a restart', { boot: 'other' }, true],
  ['a process on another machine', { host: 'other', boot: 'other' }, false],
  ['a process in another container', { namespace: 'other', started: '1' }, false],
])('whether %s has certainly ended', (_, difference, ended) => {
  expect(hasEnded(JSON.stringify({ ...JSON.parse(currentOwner()), ...difference }))).toBe(ended);
});
