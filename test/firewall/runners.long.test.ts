import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJunit } from '../../src/runners/junit.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { CARGO, GO, goTest, MOCHA, useSystemToolchains } from '../runners/projects.ts';
import { contentsOf } from '../support/cli.ts';
import { FILES, FIXED, project, RED } from './support.ts';

const ADDS = `test('adds', () => expect(add(1, 2)).toBe(3));`;
const RUST_TEST = '#[test]\nfn adds() { assert!(sums::add(2, 2) == 4, "wrong"); }\n';
const PYTHON = {
  files: { 'src/add.py': 'def add(a, b):\n    return a - b\n' },
  path: 'tests/test_añadir más.py',
  source: 'from src.add import add\n\ndef test_adds():\n    assert add(1, 2) == 3\n',
  change: { 'src/add.py': 'def add(a, b):\n    return a + b\n' },
};

test.each([
  {
    runner: 'vitest',
    files: { ...FILES, 'vitest.config.mjs': 'export default {};' },
    modules: 'node_modules',
    source: `import { expect, test } from 'vitest';\nimport { add } from '../src/add.js';\n${ADDS}`,
  },
  {
    runner: 'jest',
    files: { ...FILES, 'package.json': '{"scripts": {"test": "jest"}}' },
    modules: 'test/agents/node_modules',
    source: `const { add } = require('../src/add.js');\n${ADDS}`,
  },
  { runner: 'pytest', ...PYTHON },
  {
    runner: 'mocha',
    files: MOCHA,
    modules: 'test/agents/node_modules',
    source: "it('adds', () => require('node:assert').equal(require('../src/add.js').add(2, 2), 4));",
  },
  {
    runner: 'go',
    files: GO,
    path: 'src/bug_test.go',
    source: goTest('sums', 'func Test_adds(t *testing.T) { if Add(2, 2) != 4 { t.Fatal("wrong") } }'),
    change: { 'src/add.go': GO['src/add.go'].replace('a - b', 'a + b') },
  },
  {
    runner: 'cargo',
    files: CARGO,
    path: 'tests/bug.rs',
    source: RUST_TEST,
    change: { 'src/lib.rs': CARGO['src/lib.rs'].replace('a - b', 'a + b') },
  },
])('red to green under $runner, in the sandbox', async (given) => {
  useSystemToolchains();
  const { runner, files, modules, source, path = 'test/añadir más.test.js' } = given;
  const { root, init, lock, approved, apply, verify } = project(files);
  if (modules) symlinkSync(join(packageRoot(), modules), join(root, 'node_modules'));
  await init({ isolation: 'auto' });
  expect((await lock(source, path)).test).toMatchObject({
    runner,
    red: [{ name: expect.stringMatching(/adds$/) }],
  });
  await approved(given.change ?? { 'src/add.js': FIXED });
  await apply();
  expect((await verify()).chain.at(-1).words).toBe('Green twice, and every check passed (bubblewrap)');
});

test("a patch may not change the tests inside a Rust file, and a test that doesn't build is not red", async () => {
  useSystemToolchains();
  const { init, lock, diff, propose, refused } = project(CARGO);
  await init();
  await refused('test-crashes', () => lock(RUST_TEST.replace('sums::add', 'sums::missing'), 'tests/bug.rs'));
  await lock(RUST_TEST, 'tests/bug.rs');
  const patch = diff({ 'src/lib.rs': CARGO['src/lib.rs'].replace('fn adds', '#[ignore] fn adds') });
  await refused('patch-touches-protected', () => propose(patch));
});

test('in Rust, an `unwrap` that fails is red only inside an assertion', async () => {
  useSystemToolchains();
  const { init, lock, refused } = project(CARGO);
  await init();
  const lockLine = (line) => lock(`#[test]\nfn divides() {\n    ${line};\n}\n`, 'tests/bug.rs');
  const value = '8i32.checked_div(sums::add(2, 2)).unwrap()';
  await refused('test-crashes', () => lockLine(value));
  expect((await lockLine(`assert_eq!(${value}, 2)`)).test.red).toMatchObject([{ name: 'divides' }]);
});

test('red to green under TAP', async () => {
  const { init, lock, approved, apply, verify } = project();
  await init();
  await lock(RED, 'test/add.test.js', { runner: 'tap', command: 'node --test --test-reporter=tap "$TEST_FILE"' });
  await approved({ 'src/add.js': FIXED });
  await apply();
  expect((await verify()).stage).toBe('verified');
});

test("under JUnit XML, a workspace's package is the copy's, an edited dependency earns no green, and checks can't write", async () => {
  const { root, write, init, lock, approved, apply, verify, refused } = project({
    ...FILES,
    '.gitignore': 'node_modules\n',
  });
  write({ 'node_modules/dep/index.js': 'exports.three = 3;' });
  mkdirSync(join(root, 'node_modules/@own'));
  symlinkSync('../../src', join(root, 'node_modules/@own/sums'));
  await init({ isolation: 'auto', checks: [`rm -rf '${root}/notes.md' node_modules/dep/*; test ! -e notes.md`] });
  const source = RED.replace('../src/', '@own/sums/').replace('3)', "require('dep').three)");
  const command = 'node --test --test-reporter=junit "$TEST_FILE" > "$JUNIT_XML"';
  const { test: locked } = await lock(source, 'test/añadir más.test.js', { runner: 'junit', command });
  expect(locked).toMatchObject({ runner: 'junit', red: [{ name: expect.stringMatching(/adds$/) }] });
  await approved({ 'src/add.js': FIXED });
  await apply();
  write({ 'node_modules/dep/index.js': "exports.three = require.main.require('@own/sums/add.js').add(1, 2);" });
  await refused('not-red', verify);
  write({ 'node_modules/dep/index.js': 'exports.three = 3;' });
  const before = contentsOf(root);
  expect((await verify()).stage).toBe('verified');
  expect(contentsOf(root)).toEqual(before);
});

test('JUnit XML tells an assertion from a crash', () => {
  const read = (inner) =>
    parseJunit(`<testsuites><testsuite><testcase name="a">${inner}</testcase></testsuite></testsuites>`, 'f')[0];
  expect(read('<failure type="org.opentest4j.AssertionFailedError"/>').assertion).toBe(true);
  expect(read('<failure message="assert 1 == 2"/>').assertion).toBe(true);
  expect(read('<failure message="TypeError: no assert"/>').assertion).toBe(false);
  expect(read('<failure type="java.lang.NullPointerException"/>').assertion).toBe(false);
  expect(read('<error message="AssertionError"/>').assertion).toBe(false);
  expect([read('<skipped/>').status, read('').status]).toEqual(['skipped', 'passed']);
  expect(read("<failure>[Error [ERR_TEST_FAILURE]: x] { cause: 'test failed' }</failure>").assertion).toBe(false);
  expect(parseJunit('<testsuite><testcase name="/ws/a.js"/></testsuite>', 'a.js')[0].wholeFile).toBe(true);
  const whole = '<testsuite><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>';
  const cutIsNoReport = fc.property(fc.nat(whole.length - 1), (end) => parseJunit(whole.slice(0, end), 'f') === null);
  fc.assert(cutIsNoReport, { seed: 9, numRuns: 50 });
});
