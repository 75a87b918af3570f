import { readdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { run, which } from '../../src/system/process.ts';
import { folderWith } from '../support/files.ts';
import { eventually, sleeper } from './support.ts';

const env = { PATH: process.env.PATH };
const sh = (script, options) => run('sh', ['-c', script], { env, ...options });

test('gives the exit code and both streams', async () => {
  const result = await sh('cat; echo two >&2; cat <&3; exit 7', { stdin: 'one\n', fd3: 'three\n' });
  expect(result).toEqual({
    exitCode: 7,
    timedOut: false,
    stdout: Buffer.from('one\nthree\n'),
    stderr: Buffer.from('two\n'),
  });
});

test('merges the streams when asked, and reports whole lines of stdout only', async () => {
  const lines = [];
  const result = await sh('printf "a\\nb\\nc"; printf ! >&2', { mergeOutput: true, onLine: (l) => lines.push(l) });
  expect(lines).toEqual(['a', 'b']);
  expect(result.stdout.toString()).toContain('!');
  expect(result.stderr).toHaveLength(0);
});

test('inherits no variable', async () => {
  const result = await run(which('env'), [], { env: { ONLY: 'this' } });
  expect(result.stdout.toString()).toBe('ONLY=this\n');
});

test('survives a child that ignores a large input', async () => {
  expect(await sh('exit 0', { stdin: Buffer.alloc(8_000_000) })).toMatchObject({ exitCode: 0 });
});

test('holds stdin open when asked', async () => {
  expect(await sh('cat', { stdin: '', holdStdin: true, timeoutMs: 200 })).toMatchObject({ timedOut: true });
});

test('ends background children when the child exits', async () => {
  const cwd = folderWith();
  const sleep = sleeper();
  const running = sh(`${sleep.command} & until test -e go; do sleep 0.02; done`, { cwd });
  await eventually(sleep.pids).toHaveLength(1);
  writeFileSync(join(cwd, 'go'), '');
  expect(await running).toMatchObject({ exitCode: 0 });
  await eventually(sleep.pids).toEqual([]);
});

test('a timeout ends the whole group, even one that ignores SIGTERM', async () => {
  const sleep = sleeper();
  const result = await sh(`trap '' TERM; ${sleep.command} & ${sleep.command}`, { timeoutMs: 300 });
  expect(result).toMatchObject({ exitCode: null, timedOut: true });
  await eventually(sleep.pids).toEqual([]);
});

test('a timeout of months does not fire at once', async () => {
  expect(await sh('sleep 0.1', { timeoutMs: 1e12 })).toMatchObject({ exitCode: 0, timedOut: false });
});

test('cancelling ends the group and rejects with the reason', async () => {
  const sleep = sleeper();
  const controller = new AbortController();
  const running = sh(`${sleep.command} & ${sleep.command}`, { signal: controller.signal });
  await eventually(sleep.pids).toHaveLength(2);
  controller.abort(new Error('enough'));
  await expect(running).rejects.toThrow('enough');
  await eventually(sleep.pids).toEqual([]);
  await expect(sh('true', { signal: controller.signal })).rejects.toThrow('enough');
});

test.each([
  ['lets a child tidy up', 'touch tidied; exit', 60_000, ['tidied']],
  ['ends a child that will not go', '', 100, []],
])('a grace period %s', async (_, handler, graceMs, files) => {
  const [cwd, sleep, controller] = [folderWith(), sleeper(), new AbortController()];
  const running = sh(`trap '${handler}' TERM; ${sleep.command} & wait`, { cwd, graceMs, signal: controller.signal });
  await eventually(sleep.pids).toHaveLength(1);
  controller.abort(new Error('enough'));
  await expect(running).rejects.toThrow('enough');
  expect(readdirSync(cwd)).toEqual(files);
  await eventually(sleep.pids).toEqual([]);
});

test('does not wait for a daemon that holds the pipes', async () => {
  const sleep = sleeper();
  const script = `setsid sh -c 'echo $$ >pid; exec ${sleep.command}' & until test -s pid; do sleep 0.02; done; cat pid`;
  const pid = (await sh(script, { cwd: folderWith() })).stdout.toString().trim();
  onTestFinished(() => process.kill(Number(pid)));
  await eventually(sleep.pids).toEqual([pid]);
});

test('keeps the start and the end of a flood', async () => {
  const result = await sh('printf start; head -c 50000000 /dev/zero; printf final', { keepBytes: 10 });
  expect(result.stdout.toString()).toBe('start\n[50000000 bytes left out]\nfinal');
});

test.each([
  ['a missing program', 'no-such-program', [], undefined, 'not found'],
  ['a missing folder', 'sh', [], '/no/such/folder', 'the folder /no/such/folder does not exist'],
  ['an argument that is too long', 'sh', ['x'.repeat(3_000_000)], undefined, 'E2BIG'],
])('explains %s', async (_, command, args, cwd, reason) => {
  await expect(run(command, args, { env, cwd })).rejects.toMatchObject({
    code: 'cannot-start',
    message: expect.stringContaining(reason),
  });
});

test('which skips folders, plain files and relative entries', () => {
  const root = folderWith({ 'a/tool/x': '', 'b/tool': 'text', 'c/tool': '#!/bin/sh', 'd/tool': '#!/bin/sh' });
  const path = [`${root}/a`, `${root}/b`, relative('.', `${root}/c`), `${root}/d`].join(':');
  expect(which('tool', path)).toBe(`${root}/d/tool`);
  expect(which('other', path)).toBeUndefined();
});

test('a line that cannot be read ends the child, and fails only that run', async () => {
  const onLine = (line) => JSON.parse(line).part.id;
  await expect(sh('echo {}; sleep 600', { onLine })).rejects.toMatchObject({ code: 'unreadable-output' });
});
