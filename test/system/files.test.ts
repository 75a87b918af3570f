import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { copyInto } from '../../src/system/copy.ts';
import { clearAway, putFile, readRegular } from '../../src/system/files.ts';
import { isInside } from '../../src/system/paths.ts';
import { folderWith } from '../support/files.ts';

test('readRegular reads only regular files, up to a limit, and never blocks', () => {
  const root = folderWith({ file: 'content', 'folder/x': '' });
  execFileSync('sh', ['-c', 'mkfifo fifo; ln -s file link'], { cwd: root });
  expect(readRegular(`${root}/file`, 4).toString()).toBe('cont');
  for (const name of ['fifo', 'link', 'folder', 'missing']) expect(readRegular(`${root}/${name}`, 4)).toBeUndefined();
});

test('putFile never writes or removes through a link', () => {
  const outside = folderWith({ keep: 'mine' });
  const root = folderWith();
  symlinkSync(outside, `${root}/folder`);
  symlinkSync(`${outside}/keep`, `${root}/file`);
  putFile(root, 'folder/keep', null);
  putFile(root, 'folder/deep/new', 'one');
  putFile(root, 'file', 'two', true);
  expect(readdirSync(outside)).toEqual(['keep']);
  expect(readFileSync(`${outside}/keep`, 'utf8')).toBe('mine');
  expect(readFileSync(`${root}/folder/deep/new`, 'utf8')).toBe('one');
  expect(lstatSync(`${root}/file`).mode & 0o100).toBe(0o100);
  putFile(root, 'folder/deep', null);
  expect(readdirSync(`${root}/folder`)).toEqual([]);
});

test('clearAway removes even a locked folder, and follows no link', async () => {
  const [root, outside] = [folderWith({ 'w/locked/file': '' }), folderWith({ keep: '' })];
  execFileSync('sh', ['-c', `ln -s ${outside} w/link; chmod 0 w/locked`], { cwd: root });
  await clearAway(`${root}/w`);
  expect([readdirSync(root), readdirSync(outside)]).toEqual([[], ['keep']]);
});

test('copyInto keeps links and FIFOs, and explains a failure', async () => {
  const [from, to] = [folderWith({ 'w/file': '' }), folderWith()];
  execFileSync('sh', ['-c', 'mkfifo fifo; ln -s nowhere link'], { cwd: `${from}/w` });
  await copyInto([`${from}/w`], to);
  expect(readlinkSync(`${to}/w/link`)).toBe('nowhere');
  expect(lstatSync(`${to}/w/fifo`).isFIFO()).toBe(true);
  await expect(copyInto([`${from}/w`], `${to}/w/file`)).rejects.toMatchObject({ code: 'copy-failed' });
});

test.each([
  ['/a', true],
  ['/a/..b', true],
  ['/ab', false],
  ['/a/../b', false],
  ['/', false],
  ['/a/..', false],
  ['/a/b/..', true],
  ['//a/./b/', true],
])('%s inside /a: %s', (path, inside) => {
  expect(isInside('/a', path)).toBe(inside);
});
