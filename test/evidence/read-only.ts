import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { contentsOf, systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { openStore } from './support.ts';

export const RELEASED = gunzipSync(readFileSync(join(packageRoot(), 'test/fixtures/formats/0.1.0/store.db.gz')));

/** The store of 0.1.0 as a killed process leaves it, with one more record that is only in the log. */
export function withLog() {
  const store = openStore(folderWith({ 'store.db': RELEASED }));
  const writer = store.create('note', 'only in the log');
  writer.close('finished');
  const home = folderWith();
  cpSync(store.home, home, { recursive: true });
  rmSync(join(home, 'store.db-shm'));
  return home;
}

/** Runs the commands under bubblewrap with `flags`, which keep them from writing to `home`. */
export function expectReadable(home, flags, count, bar) {
  const [cwd, tmp] = [folderWith(), folderWith()];
  const confined = ['--dev-bind', '/', '/', ...flags, 'node', join(packageRoot(), 'dist/bin/crashtest.js')];
  const env = { PATH: systemPath(), HOME: cwd, TMPDIR: tmp, CRASHTEST_HOME: home };
  const json = (...args) => {
    const { status, stdout } = spawnSync('bwrap', [...confined, ...args, '--json'], { cwd, env });
    return { code: status, ...JSON.parse(stdout.toString()) };
  };
  const before = contentsOf(home);
  const { records } = json('list', '--all');
  expect(records).toHaveLength(count);
  expect(json('verify')).toMatchObject({ code: 0, checked: count });
  const { id } = records.find(({ kind }) => kind === 'audit');
  expect(json('show', id)).toMatchObject({ code: 0, id });
  expect(json('export', id, '--out', 'bundle.json').code).toBe(0);
  expect(json('gc', '--older-than', '0s')).toMatchObject({ code: 2, error: { message: expect.stringContaining(bar) } });
  expect(contentsOf(home)).toEqual(before);
  expect(readdirSync(tmp)).toEqual([]);
}
