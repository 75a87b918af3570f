import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { expect, test } from 'vitest';
import { checkGreen, checkRed } from '../../src/firewall/rules/results.ts';
import { applyPatch } from '../../src/firewall/steps/apply.ts';
import { readContent, swapFiles } from '../../src/firewall/swap.ts';
import { sha256 } from '../../src/system/sha256.ts';
import { contentsOf } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { BUGGY, FILES, FIXED, project, RED, testOf } from './support.ts';

test('init and lock refuse whatever is not a new red test on a clean base', async () => {
  const { root, git, write, init, lock, apply, abort, refused } = project({ ...FILES, 'test/old.test.js': RED });
  await refused('no-fix', apply);
  git('update-index', '--assume-unchanged', 'src/add.js');
  write({ 'src/add.js': FIXED, 'test/early.test.js': RED });
  await refused('dirty-tree', init);
  write({ 'src/add.js': BUGGY });
  await expect(init({ lend: ['lib'] })).rejects.toThrow('holds a file that is');
  await init();
  await refused('fix-open', init);
  await refused('wrong-stage', apply);
  await refused('test-existed', () => lock(RED, 'test/old.test.js'));
  await refused('test-existed', () => lock(RED, 'test/early.test.js'));
  await refused('test-passes', () => lock(testOf(`test('a', () => {});`)));
  await refused('test-crashes', () => lock(testOf(`assert.fail('at import');`)));
  await refused('test-crashes', () => lock(testOf(`test('a', () => { throw new TypeError('AssertionError'); });`)));
  await refused('test-not-run', () => lock(testOf(`test.todo('a', () => assert.fail());`)));
  const flaky = `test('a', () => { const fs = require('fs'); const seen = fs.existsSync('x'); fs.writeFileSync('x', ''); assert(seen); });`;
  await refused('test-flaky', () => lock(testOf(flaky)));
  await refused('marker-missing', () => lock(`${RED}// BUG-7`, undefined, { marker: 'BUG-7' }));
  write({ 'src/new.js': '' });
  await refused('production-edited', lock);
  rmSync(join(root, 'src/new.js'));
  write({ 'conftest.py': '' });
  await refused('protected-changed', lock);
  expect((await abort()).refusals.map(({ step }) => step)).toContain('lock');
  expect((await init()).stage).toBe('initialised');
});

test('propose refuses each forbidden patch, and reads one however it was saved', async () => {
  const files = { ...FILES, 'src/vitest.config.js': BUGGY, 'src/__snapshots__/a.snap': BUGGY, 'lib/other.js': BUGGY };
  const { init, lock, diff, propose, reject, refused } = project(files);
  await init();
  await lock();
  const adding = (path) => `--- /dev/null\n+++ ${path}\n@@ -0,0 +1 @@\n+x\n`;
  const good = diff({ 'src/add.js': FIXED });
  const moved = (path) => good.replaceAll('src/add.js', path);
  const cases = [
    ['patch-touches-test', good + adding('b/test/add.test.js')],
    ['patch-touches-config', moved('src/vitest.config.js')],
    ['patch-touches-config', adding('b/src/conftest.py')],
    ['patch-touches-protected', moved('src/__snapshots__/a.snap')],
    ['out-of-scope', moved('lib/other.js')],
    ['rename-out-of-scope', diff((git) => git('mv', 'lib/other.js', 'src/other.js'))],
    ['rename-out-of-scope', diff((git) => git('mv', 'src/add.js', 'lib/add.js'))],
    ['patch-symlink', diff((_, at) => symlinkSync('../test', join(at, 'src/link')))],
    ['patch-mode', diff((_, at) => chmodSync(join(at, 'src/add.js'), 0o755))],
    ['patch-binary', diff({ 'src/a.bin': '\0\0' })],
    ['patch-case-clash', adding('b/src/Add.js')],
    ['unsafe-path', adding('b/src/../../x')],
    ['unsafe-path', adding('b/src/.git/config')],
    ['patch-does-not-apply', good.replace('a - b', 'a * b')],
    ['bad-patch', 'Here is the fix.\n'],
  ];
  for (const [code, patch] of cases) await refused(code, () => propose(patch));
  const windows = `\ufeff${good.replaceAll('\n', '\r\n')}`;
  for (const saved of [good.trimEnd(), windows, Buffer.from(windows, 'utf16le')]) {
    expect((await propose(saved)).patchHash).toBe(sha256(good));
  }
  expect((await propose(`Subject: Fix\n\n---\n${good}-- \n2.39.5\n\n`)).files).toEqual(['src/add.js']);
  expect(await reject('Too wide')).toMatchObject({
    stage: 'locked',
    next: { advice: expect.stringMatching('Too wide') },
  });
});

test("only the approved bytes are applied, and never over anyone's work", async () => {
  const fix = project({ ...FILES, '.gitignore': 'local.js\n', 'src/old name.js': 'old;\n' });
  const { root, git, write, diff, propose, approve, apply, refused } = fix;
  write({ 'lib/other.js': 'staged;\n', 'draft.js': 'mine' });
  git('add', 'lib');
  chmodSync(join(root, 'src/add.js'), 0o600);
  await fix.init();
  await fix.lock();
  const stale = (await propose('--- /dev/null\n+++ b/src/x.js\n@@ -0,0 +1 @@\n+x\n')).patchHash;
  const patch = diff((clone, at) => {
    clone('mv', 'src/old name.js', 'src/né w.js');
    writeFileSync(join(at, 'src/add.js'), FIXED);
    writeFileSync(join(at, 'src/local.js'), 'theirs');
  });
  const { patchHash } = await propose(patch);
  await refused('not-approved', apply);
  await refused('stale-hash', () => approve(stale));
  await refused('partial-hash', () => approve(patchHash.slice(0, 12)));
  await refused('wrong-hash', () => approve('0'.repeat(64)));
  expect((await approve(patchHash)).approval).toMatchObject({ attested: false });

  const whileChanged = async (file, content, code, step) => {
    const before = existsSync(file) && readFileSync(file);
    writeFileSync(file, content);
    await refused(code, step);
    before ? writeFileSync(file, before) : rmSync(file);
  };
  await whileChanged(fix.patchFile, `${patch}\n`, 'patch-changed', apply);
  await whileChanged(join(root, 'test/add.test.js'), `${RED}//`, 'test-changed', apply);
  await whileChanged(join(root, 'src/add.js'), `${BUGGY}// mine\n`, 'base-drifted', apply);
  await whileChanged(join(root, 'src/local.js'), 'ignored, and mine', 'base-drifted', apply);
  await whileChanged(join(root, 'package.json'), '{ }', 'protected-changed', apply);
  symlinkSync(join(folderWith(), 'outside'), join(root, 'src/local.js'));
  await refused('path-blocked', apply);
  rmSync(join(root, 'src/local.js'));
  const base = git('rev-parse', 'HEAD').trim();
  git('update-ref', 'HEAD', git('commit-tree', '-p', 'HEAD', '-m', 'Later', 'HEAD^{tree}').trim());
  await refused('base-drifted', apply);
  git('update-ref', 'HEAD', base);

  write({ 'notes.md': 'More notes\n' });
  const before = contentsOf(root);
  await expect(applyPatch({ ...fix.place, signal: AbortSignal.abort() })).rejects.toThrow('aborted');
  expect(contentsOf(root)).toEqual(before);
  // As after a kill: one file is written, and the next is still a draft.
  write({ 'src/local.js': 'theirs', [`src/.crashtest-${sha256('src/add.js').slice(0, 12)}.patch`]: 'exp' });
  const both = await Promise.allSettled([apply(), apply()]);
  expect(both.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  const after = contentsOf(root);
  const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  expect(changed.sort()).toEqual(['src/add.js', 'src/local.js', 'src/né w.js', 'src/old name.js']);
  expect(statSync(join(root, 'src/add.js')).mode & 0o777).toBe(0o600);
  await whileChanged(join(root, 'src/add.js'), `${FIXED}// mine\n`, 'applied-changed', fix.verify);
  await whileChanged(join(root, 'src/add.js'), `${FIXED}// mine\n`, 'applied-changed', fix.undo);
  await whileChanged(join(root, 'test/add.test.js'), testOf(''), 'test-changed', fix.verify);
  expect((await fix.undo()).stage).toBe('locked');
  expect(contentsOf(root)).toEqual(before);
});

test('a write that fails half-way is taken back', () => {
  const root = folderWith({ kept: 'mine' });
  const swapOf = (path) => ({ path, from: readContent(root, path), to: { bytes: Buffer.from('new'), mode: 0o644 } });
  expect(() => swapFiles(root, ['kept', 'new/file', 'new/file/under'].map(swapOf))).toThrow('so nothing changed');
  expect(readdirSync(root)).toEqual(['kept']);
  expect(readFileSync(join(root, 'kept'), 'utf8')).toBe('mine');
});

test("a suite's failed hook is not red, and doesn't stand in the way of green; a hang is neither", () => {
  const lockOf = (runs) => ({ test: { path: 'a.test.js', runner: 'node', marker: null }, runs });
  const scope = { allow: ['src'], protect: [] };
  const twice = (...tests) => Array(2).fill({ exitCode: 0, timedOut: false, tests });
  const hook = [
    { file: '', name: 'suite > a', status: 'failed', assertion: false },
    { name: 'suite', status: 'failed', assertion: true },
  ];
  expect(() => checkRed(lockOf(twice(...hook)), scope, '')).toThrow('not red');
  const red = lockOf(twice(...hook, { name: 'b', status: 'failed', assertion: true }));
  const [a, b] = ['suite > a', 'b'].map((name) => ({ name, status: 'passed' }));
  checkRed(red, scope, '');
  checkGreen(twice(a, b), red);
  expect(() => checkGreen(twice(b), red)).toThrow('never finished');
  expect(() => checkGreen(twice(a, b).slice(1), red)).toThrow('did not run 2 times');
  expect(() => checkGreen([{ timedOut: true, tests: null }], red)).toThrow('ran out of time');
});

test('a faked green is refused', async () => {
  const old = testOf(`test('subtracts nothing', () => assert.equal(add(5, 0), 5));`);
  const { init, lock, propose, approve, apply, verify, undo, refused } = project({ ...FILES, 'test/old.test.js': old });
  await init({ checks: ['node --test test/old.test.js'] });
  await lock(testOf(`test('adds', (t) => add.off ? t.skip() : assert.equal(add(1, 2), 3));`));
  for (const [code, source] of [
    ['exited-early', 'exports.add = () => process.exit(0);\n'],
    ['test-skipped', `${BUGGY}exports.add.off = true;\n`],
    [
      'still-red',
      `${BUGGY}require('assert').equal = () => {};\nprocess.on('exit', () => { process.exitCode = 0; });\n`,
    ],
    ['check-failed', 'exports.add = () => 3;\n'],
    ['tests-lost', 'exports.add = (a, b) => (b ? a + b : process.exit(0));\n'],
  ]) {
    const { notices } = await approve(
      (await propose(createTwoFilesPatch('a/src/add.js', 'b/src/add.js', BUGGY, source))).patchHash,
    );
    expect(notices.join().includes('ends the process')).toBe(source.includes('process.exit'));
    await apply();
    await refused(code, verify);
    await undo();
  }
});

test('a working tree with CRLF keeps it, and its filters never run', async () => {
  const { root, git, write, init, lock, approved, apply, verify } = project({
    ...FILES,
    '.gitattributes': '* filter=x\n',
  });
  git('config', 'core.autocrlf', 'true');
  git('config', 'filter.x.clean', 'touch ran; cat');
  write({ 'src/add.js': BUGGY.replace('\n', '\r\n') });
  await init();
  expect((await lock(RED.replaceAll('\n', '\r\n'))).test.hash).toBe(sha256(RED));
  await approved({ 'src/add.js': FIXED });
  await apply();
  expect(readFileSync(join(root, 'src/add.js'), 'utf8')).toBe(FIXED.replace('\n', '\r\n'));
  expect((await verify()).stage).toBe('verified');
  expect(existsSync(join(root, 'ran'))).toBe(false);
});
