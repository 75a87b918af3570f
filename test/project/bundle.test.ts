import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

/** A copy of the built command that has never run. */
function install() {
  const root = folderWith({ 'package.json': readFileSync(join(packageRoot(), 'package.json')) });
  const bin = join(root, 'dist/bin');
  cpSync(join(packageRoot(), 'dist/bin'), bin, { recursive: true, filter: (path) => !path.endsWith('code-cache') });
  const help = () => execFileSync(process.execPath, [join(bin, 'crashtest.js'), '--help'], { encoding: 'utf8' });
  return { bin, help, cache: join(bin, 'code-cache/main.js.bin') };
}

test('compiled code is kept, and not written again', () => {
  const { help, cache } = install();
  const first = help();
  const { mtimeMs } = statSync(cache);
  expect(help()).toBe(first);
  expect(statSync(cache).mtimeMs).toBe(mtimeMs);
});

test('a change to the bundle that keeps its length is not hidden by the cache', () => {
  const { bin, help } = install();
  expect(help()).toContain('Exit codes');
  const main = join(bin, 'main.js');
  writeFileSync(main, readFileSync(main, 'utf8').replaceAll('Exit codes', 'Exit CODES'));
  expect(help()).toContain('Exit CODES');
});

test.each([
  ['empty', () => ''],
  ['cut short', (bytes) => bytes.subarray(0, 1000)],
  ['overwritten in the middle', (bytes) => bytes.fill(7, 100, 9000)],
])('a cache that is %s is replaced', (_, damage) => {
  const { help, cache } = install();
  const first = help();
  const damaged = Buffer.from(damage(readFileSync(cache)));
  writeFileSync(cache, damaged);
  expect(help()).toBe(first);
  expect(readFileSync(cache).equals(damaged)).toBe(false);
});

test('the command runs where no cache can be written', () => {
  const { bin, help } = install();
  writeFileSync(join(bin, 'code-cache'), '');
  expect(help()).toContain('Exit codes');
});

test('the cards that were parsed at build time are those that their files describe', async () => {
  const user = newUser();
  const copies = join(folderWith(), 'cards');
  cpSync(join(packageRoot(), 'cards'), copies, { recursive: true });
  const builtIn = (await user.json('cards', 'list')).cards;
  // With a comment added, a file is parsed when it is read.
  for (const { id } of builtIn) writeFileSync(join(copies, id, 'card.yaml'), '# A copy\n', { flag: 'a' });
  const describe = (cards) => cards.map(({ hash, selector, ...card }) => card);
  expect(describe((await user.json('cards', 'list', copies)).cards)).toEqual(describe(builtIn));
});
