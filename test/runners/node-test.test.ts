import { expect, test } from 'vitest';
import { folderWith } from '../support/files.ts';
import { reportOf } from './support.ts';

const IMPORTS = `import { describe, it, test } from 'node:test'; import assert from 'node:assert';\n`;

function project(files) {
  const sources = Object.entries(files).map(([path, body]) => [path, IMPORTS + body]);
  const manifest = JSON.stringify({ type: 'module', scripts: { test: 'node --test' } });
  return folderWith({ 'package.json': manifest, ...Object.fromEntries(sources) });
}

const MIXED = `
  describe('cart', () => {
    describe('total', () => { it('adds', () => {}); it('adds', () => assert.equal(1, 2, 'wrong sum')); });
    it.skip('later', () => {});
    it.todo('someday', () => { throw new Error('not yet'); });
  });
  describe.skip('parked', () => {});
  test('outer', async (t) => { await t.test('inner', () => null.length); });`;

test.each([
  'node --test',
  'npm test',
  'node a.test.js',
  'node --test --test-reporter=spec',
  'node --test --test-reporter=tap --test-reporter-destination=stdout',
  'node --test-reporter spec a.test.js',
])('%s reports each test and still prints', async (command) => {
  const { lines, tests, output, named, exitCode } = await reportOf(command, project({ 'a.test.js': MIXED }));
  expect(lines).toEqual([
    'passed a.test.js: cart > total > adds',
    'failed a.test.js: cart > total > adds',
    'skipped a.test.js: cart > later',
    'skipped a.test.js: cart > someday',
    'skipped a.test.js: parked',
    'failed a.test.js: outer > inner',
    'failed a.test.js: outer',
  ]);
  expect(tests[1]).toMatchObject({ assertion: true, message: expect.stringContaining('wrong sum') });
  expect(named('outer > inner').assertion).toBe(false);
  expect(named('outer').assertion).toBe(false);
  expect(output).toContain('wrong sum');
  expect(exitCode).toBe(1);
});

test.each(['node --test', 'node a.test.js'])('%s marks files that ran no real test', async (command) => {
  const whole = { file: 'a.test.js', name: 'a.test.js', wholeFile: true };
  const testsOf = async (body) => (await reportOf(command, project({ 'a.test.js': body }))).tests;
  expect(await testsOf(`process.exit(0);`)).toEqual([{ ...whole, status: 'passed' }]);
  expect(await testsOf(`test('a', () => process.exit(0));`)).toEqual([{ ...whole, status: 'passed' }]);
  expect(await testsOf('')).toEqual([{ ...whole, status: 'passed' }]);
  expect(await testsOf(`throw new TypeError('broken import');`)).toEqual([
    { ...whole, status: 'failed', assertion: false, message: expect.stringContaining('broken import') },
  ]);
});

test.each(['node --test', 'node a.test.js'])('%s marks a file that left between tests', async (command) => {
  const root = project({
    'a.test.js': `test('first', () => {});
      test('leaves', () => new Promise(() => setTimeout(() => process.exit(0), 50)));
      test('never runs', () => assert.fail());`,
  });
  const { lines } = await reportOf(command, root);
  expect(lines.filter((line) => !line.endsWith('first'))).toEqual(['passed a.test.js: (whole file)']);
});

test('the helpers stay out of coverage', async () => {
  const root = project({ 'a.test.js': `test('one', () => {});` });
  const { output } = await reportOf('node --experimental-test-coverage a.test.js', root);
  expect(output).toContain('all files');
  expect(output).not.toContain('.cjs');
});

test('a suite that fails outside its tests is listed', async () => {
  const root = project({ 'a.test.js': `describe('cart', () => { throw new Error('no database'); });` });
  const { named } = await reportOf('node --test', root);
  expect(named('cart')).toMatchObject({ status: 'failed', assertion: false, message: 'no database' });
});

test('tests left out by only never pass', async () => {
  const root = project({ 'a.test.js': `test.only('chosen', () => {}); test('other', () => {});` });
  const { lines } = await reportOf('node --test --test-only', root);
  expect(lines.filter((line) => !line.startsWith('skipped'))).toEqual(['passed a.test.js: chosen']);
});

test('several invocations are all reported, from any folder', async () => {
  const root = project({ 'a.test.js': `test('one', () => {});`, 'sub dir/b.test.js': `test('two', () => {});` });
  const { lines } = await reportOf(`node --test a.test.js && cd 'sub dir' && node --test`, root);
  expect(lines).toEqual(['passed a.test.js: one', 'passed sub dir/b.test.js: two']);
});

test.each(['node --test', 'node a.test.js'])('%s leaves out a runner that a test starts', async (command) => {
  const root = project({
    'fixture.js': `test('fixture', () => assert.fail());`,
    'a.test.js': `import { spawnSync } from 'node:child_process';
      test('spawns', () => {
        const { NODE_TEST_CONTEXT, ...env } = process.env;
        assert.equal(spawnSync(process.execPath, ['--test', 'fixture.js'], { env }).status, 1);
        assert.equal(spawnSync(process.execPath, ['-p', '1 + 1']).stdout.toString(), '2\\n');
      });`,
  });
  expect((await reportOf(command, root)).lines).toEqual(['passed a.test.js: spawns']);
});

test('a test that mocks the file system and the clock is still reported', async () => {
  const root = project({
    'a.test.js': `import fs from 'node:fs'; import { mock } from 'node:test';
      mock.method(fs, 'openSync', () => assert.fail());
      mock.timers.enable({ apis: ['Date'] });
      test('mocks', () => assert.equal(fs.openSync.mock.callCount(), 0));`,
  });
  expect((await reportOf('node a.test.js', root)).lines).toEqual(['passed a.test.js: mocks']);
});

test('finding no tests differs from an unknown runner', async () => {
  expect((await reportOf('node --test', project({}))).tests).toEqual([]);
  expect(await reportOf('node -e "process.exit(3)"', project({}))).toMatchObject({ tests: null, exitCode: 3 });
});
