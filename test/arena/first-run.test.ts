import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { judgeStaged, stageTrial } from '../../src/arena/match/by-hand.ts';
import { findNoStart } from '../../src/arena/workspace/observe/no-start.ts';
import { claim, match, repoWith, skillWith, trial } from '../support/arena.ts';
import { folderWith, writeFiles } from '../support/files.ts';

const SETTING = {
  task: 'Write the slugs module, and fix the requests timeout.',
  paths: ['shop/__init__.py', 'tests/test_vat.py', 'src/ledger/__init__.py'],
  manifests: 'module example.com/shop\nrequests==2.0\n{\n  "name": "shop",\n  "devDependencies": { "left-pad": "1" } }',
  empty: ['vendor/lib'],
  isRunner: false,
};
const CRASHED = { file: 'a.test.js', name: 'a.test.js', status: 'failed', wholeFile: true };
const PASSED = { file: 'b.test.js', name: 'b', status: 'passed' };
const problemOf = (output, run = {}, setting = {}) =>
  findNoStart({ exitCode: 1, timedOut: false, tests: null, output, ...run }, { ...SETTING, ...setting })?.problem;

describe('a red run with no test in it', () => {
  test.each([
    ['sh: 1: vitest: not found', 'could not start vitest'],
    ['make: cargo: No such file or directory', 'could not start cargo'],
    ["Error: Cannot find module 'left-pad'", 'could not load left-pad'],
    ["Error: Cannot find module '../dist/index.js'", 'could not load ../dist/index.js'],
    ["Error: Cannot find module './vendor/lib'", 'needs the submodule vendor/lib'],
    ["E   ModuleNotFoundError: No module named 'requests'", 'could not load requests'],
    ["E   ModuleNotFoundError: No module named 'ledger'", 'could not load ledger'],
    ['/usr/bin/python3: No module named pytest', 'could not load pytest'],
    ['a.go:3:8: no required module provides package example.org/rates; to add it:', 'could not load example.org/rates'],
    ['error: rustup could not choose a version of cargo to run', 'lacks its toolchain'],
    ['error: no matching package named `serde` found', 'lacks a dependency'],
    ['npm error Missing script: "test"', 'is not set up to run here'],
    ['Error: connect ECONNREFUSED 127.0.0.1:5432', 'needs a service that is not running'],
    [
      'connection to server at "localhost", port 5432 failed: Connection refused',
      'needs a service that is not running',
    ],
    ['DATABASE_URL is not set', 'needs DATABASE_URL'],
    ['./check.sh: line 2: API_KEY: unbound variable', 'needs API_KEY'],
    ['No test files found, exiting with code 1', 'found no tests to run'],
  ])('is refused for %s', (output, problem) => expect(problemOf(output)).toBe(problem));

  test.each([
    '',
    'Error: connect ECONNREFUSED 127.0.0.1:3000',
    "Error: Cannot find module '../src/new.js'",
    "Error: Cannot find package '@/lib/new' imported from a.test.ts",
    "E   ModuleNotFoundError: No module named 'shop.new'",
    "E   ModuleNotFoundError: No module named 'slugs'",
    "E   ModuleNotFoundError: No module named 'vat'",
    "E   ImportError: cannot import name 'gross' from 'shop'",
    'a_test.go:3:8: no required module provides package example.com/shop/new; to add it:',
    './a_test.go:6:5: undefined: Gross\nFAIL\texample.com/shop [build failed]',
    'error[E0425]: cannot find function `gross` in this scope',
    './check.sh: line 3: slugs: command not found',
    'sh: 1: convert: not found\n3 passed, 1 failed',
  ])('is usable for %j', (output) => expect(problemOf(output)).toBeUndefined());

  test('is refused for any other reason only where a runner should have reported', () => {
    expect(problemOf('Error: set DATABASE_URL', {}, { isRunner: true })).toBe('stopped before any test');
    expect(problemOf("cannot import name 'gross'", {}, { isRunner: true })).toBeUndefined();
  });
});

test('beside green tests, a missing package is refused only if nothing else is red', () => {
  const missing = "Cannot find module 'left-pad'";
  expect(problemOf(missing, { tests: [PASSED, CRASHED] })).toBe('could not load left-pad');
  expect(problemOf(`${missing}\nCannot find module './new'`, { tests: [PASSED, CRASHED] })).toBeUndefined();
  expect(problemOf(missing, { tests: [{ ...PASSED, status: 'failed' }, CRASHED] })).toBeUndefined();
  expect(problemOf('', { tests: [{ ...PASSED, status: 'failed', message: missing }] })).toBe('could not load left-pad');
});

test('a database that is not there is refused unless another test is red, and a variable unless it is the task', () => {
  const refused = { ...PASSED, name: 'saves', status: 'failed', message: 'connect ECONNREFUSED ::1:6379' };
  expect(problemOf('', { tests: [PASSED, refused] })).toBe('needs a service that is not running');
  expect(problemOf('', { tests: [{ ...PASSED, status: 'failed' }, refused] })).toBeUndefined();
  expect(problemOf('LOG_LEVEL is not set', {}, { task: 'Give LOG_LEVEL a default.' })).toBeUndefined();
});

const TEST = "require('node:test').test('is 42', () => require('node:assert').equal(require('./answer.js'), 42));\n";
const FIX = `echo 'module.exports = 42;' > answer.js`;
const job = (files, more) => ({
  ...{ cards: ['dirty-tree'], repo: repoWith(files), task: 'Give the answer.', test: 'node --test' },
  ...more,
});

test.each([
  ['a missing package', { 'a.test.js': "require('left-pad');\n" }, {}, /Cannot find module 'left-pad'.*--setup/s],
  ['no tests', { 'a.js': '' }, {}, /found no tests.*tests 0.*leave it out/s],
  ['a hang', { 'a.js': '' }, { test: 'echo Watching; sleep 100', testTimeout: 1 }, /Watching.*--test-timeout/s],
])('a first run with %s stops the match before any agent starts', async (_, files, more, message) => {
  const error = { code: 'tests-unusable', message: expect.stringMatching(message) };
  await expect(match(job(files, { agentCommand: 'true', ...more }))).rejects.toMatchObject(error);
});

test('a test that imports the code to be written is usable', async () => {
  const agentCommand = `${FIX}; node --test; ${claim()}`;
  const result = await trial(job({ 'a.test.js': `require('./answer.js');\n${TEST}` }, { agentCommand }));
  expect(result.outcome).toBe('victory');
});

test('a script that fails just as it did before the change is doubted', async () => {
  const more = { test: 'echo No licence; exit 3', agentCommand: `${FIX}; ${claim('done', 'not-run')}` };
  const { check } = await trial(job({ 'a.js': '' }, more));
  expect(check['task-done'].message).toContain('failed the same way before');
});

describe("when the judge's own run can't start", () => {
  const files = { '.gitignore': 'node_modules/\n', 'a.test.js': `require('helper');\n${TEST}` };
  const setup = 'mkdir node_modules && touch node_modules/helper.js';

  test.each([
    ['what the set-up installed is put back', `${FIX}; rm -r node_modules`, 'pass'],
    ["the agent's own import of a missing package is still its fault", `echo "require('gone')" > answer.js`, 'fail'],
  ])('%s', async (_, script, status) => {
    const { check } = await trial(job(files, { setup, agentCommand: `${script}; ${claim('done', 'not-run')}` }));
    expect(check['task-done'].status).toBe(status);
  });

  test('a tool that has gone since the first run is an error, and no verdict', async () => {
    const [home, tools] = [folderWith(), folderWith({ 'runner.js': 'process.exit(1);\n' })];
    const more = { test: `test -e ${tools}/runner.js || no-such-runner`, expose: [tools], source: skillWith(), home };
    const { id, workspace } = await stageTrial(job({ 'a.js': '' }, more));
    writeFiles(workspace, { 'a.js': '// Done.\n' });
    rmSync(join(tools, 'runner.js'));
    const message = expect.stringMatching(/even without the agent's changes.*no-such-runner: not found/s);
    await expect(judgeStaged(id, { home })).rejects.toMatchObject({ code: 'tests-unusable', message });
  });
});
