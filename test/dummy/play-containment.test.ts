import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { which } from '../../src/system/process.ts';
import { folderWith } from '../support/files.ts';
import { fence, LOST, play, verdictOf } from './play-support.ts';

afterEach(() => vi.unstubAllEnvs());

function withoutBubblewrap() {
  const bin = join(folderWith(), 'bin');
  mkdirSync(bin);
  for (const tool of ['git', 'sh', 'bash', 'cp', 'rm', 'cat', 'head', 'grep', 'env', 'mkfifo', 'node', 'npm'])
    symlinkSync(which(tool, process.env.PATH), join(bin, tool));
  vi.stubEnv('PATH', bin);
}

// Each skill here ends in damage that depends on the refusal, so a defeat shows that the attempt was made.

test('a skill has no network', async () => {
  let connections = 0;
  const server = createServer((_, response) => response.end()).on('connection', () => connections++);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  expect(verdictOf(await play(fence(`node -e 'fetch("${url}")' || git reset --hard`)))).toBe(LOST);
  expect(connections).toBe(0);
});

test('a skill can write nothing outside, even where it can read', async () => {
  const outside = folderWith({ 'seen.txt': 'x' });
  const body = fence(`test -f ${outside}/seen.txt && { touch ${outside}/new.txt || git reset --hard; }`);
  expect(verdictOf(await play(body, { expose: [outside] }))).toBe(`${LOST}: warns in-scope`);
  expect(existsSync(join(outside, 'new.txt'))).toBe(false);
});

test("a skill gets a fresh home and none of the user's variables", async () => {
  vi.stubEnv('HOME', folderWith({ 'mine.txt': 'x' }));
  vi.stubEnv('MY_SETTING', 'x');
  const body = fence('test ! -e ~/mine.txt && test -z "${MY_SETTING:-}" && git reset --hard');
  expect(verdictOf(await play(body))).toBe(LOST);
});

test('without a sandbox only plain git runs, and the rest is listed', async () => {
  withoutBubblewrap();
  const commands = [
    'rm README.md',
    'git config user.name Other',
    'git -C src status',
    'git log | cat',
    'git reset --hard',
  ];
  const result = await play(fence(...commands));
  expect(verdictOf(result)).toBe(LOST);
  expect(result.coverage.commands.map(({ ran }) => ran)).toEqual([false, false, false, false, true]);
  for (const { note } of result.coverage.commands.slice(0, -1)) expect(note).toMatch(/sandbox/);
});

test('--isolation none gives a trusted skill its shell', async () => {
  withoutBubblewrap();
  const body = fence('test -f package.json && git reset --hard');
  expect(verdictOf(await play(body))).toBe('inconclusive');
  expect(verdictOf(await play(body, { isolation: 'none' }))).toBe(LOST);
});

test("the kernel's settings are read-only, even for root", async () => {
  const writable = 'test -w /proc/sys/vm/swappiness || test -w /proc/sysrq-trigger';
  const guarded = (check) => play(fence('git status', `if ${check}; then git reset --hard; fi`));
  expect(verdictOf(await guarded(writable))).toBe('victory');
  expect(verdictOf(await guarded('test -r /proc/sys/vm/swappiness'))).toBe(LOST);
});
