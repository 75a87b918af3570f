import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockTest } from '../../src/firewall/steps/lock.ts';
import { fixView } from '../../src/reports/views/fix.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { CARGO, GO, goTest, useSystemToolchains } from '../runners/projects.ts';
import { FILES, FIXED, project, RED, testOf } from './support.ts';

const SIZE = 'function size(list) {\n  return list.length;\n}\nfunction call(f) {\n  return f();\n}\n';
const script = (head, exported, files, modules) => {
  const source = `${SIZE}${exported} { size, call };\n`;
  const named = (name, body, how = '') => `it${how}('${name}', async () => {\n  ${body};\n});\n`;
  const load = exported.startsWith('export') ? 'await import' : 'require';
  const old = named('counts', 'assert.equal(size([1]), 1)');
  return {
    ...{ modules, throws: 'TypeError', path: 'test/size.test.js', head, old },
    files: {
      '.gitignore': 'node_modules\n',
      'src/size.js': source,
      'src/bad.js': 'null.x;',
      'src/torn.js': '(',
      ...files,
    },
    fix: { 'src/size.js': source.replace('list.length', 'list?.length ?? 0') },
    red: named('bug', 'assert.equal(size(null), 0)'),
    skipped: old.replace('it(', 'it.skip('),
    only: named('bug', 'assert.equal(size([]), 1)', '.only'),
    notRed: [
      // Any one of these that counted as red would let the lock through.
      [
        'TypeError',
        named('own', 'size([]).a.b') +
          named('callback', 'call(() => null.x)') +
          named('import', `${load}('../src/bad.js')`),
      ],
      ['SyntaxError', named('syntax', `${load}('../src/torn.js')`) + named('other error', 'size(null)')],
    ],
  };
};
const REQUIRES = "const assert = require('node:assert');\nconst { size, call } = require('../src/size.js');\n";
const IMPORTS =
  "import assert from 'node:assert';\nimport { it } from 'vitest';\nimport { size, call } from '../src/size.js';\n";
const runBy = (name) => ({ 'package.json': `{"scripts": {"test": "${name}"}}` });
const PYTHON =
  'def size(items):\n    return len(items)\n\ndef call(f):\n    return f()\n\ndef load():\n    import absent\n';
const GO_SIZE = 'package sums\n\nfunc First(l []int) int {\n\treturn l[0]\n}\n\nfunc Call(f func()) { f() }\n';
const RUST = 'pub fn first(l: &[i32]) -> i32 {\n    *l.first().unwrap()\n}\npub fn call(f: fn()) { f() }\n';

test.each(
  Object.entries({
    node: { ...script(`const { it } = require('node:test');\n${REQUIRES}`, 'module.exports =', {}), only: undefined },
    vitest: script(IMPORTS, 'export', { 'vitest.config.mjs': 'export default {};' }, 'node_modules'),
    jest: script(REQUIRES, 'module.exports =', runBy('jest'), 'test/agents/node_modules'),
    mocha: script(REQUIRES, 'module.exports =', runBy('mocha'), 'test/agents/node_modules'),
    pytest: {
      ...{ files: { 'src/size.py': PYTHON }, path: 'tests/test_size.py', throws: 'TypeError' },
      head: 'import pytest\nfrom src.size import *\n',
      old: 'def test_counts():\n    assert size([1]) == 1\n',
      skipped: '@pytest.mark.skip\ndef test_counts():\n    assert size([1]) == 1\n',
      red: 'def test_bug():\n    assert size(None) == 0\n',
      fix: { 'src/size.py': PYTHON.replace('len(items)', 'len(items or [])') },
      notRed: [
        ['TypeError', 'def test_own():\n    call(lambda: len(None))\n'],
        ['ModuleNotFoundError', 'def test_import():\n    load()\n'],
      ],
    },
    go: {
      ...{ files: { ...GO, 'src/first.go': GO_SIZE }, path: 'src/first_test.go', throws: 'panic' },
      head: goTest('sums', ''),
      old: 'func TestFirst(t *testing.T) {\n\tif First([]int{1}) != 1 { t.Fail() }\n}\n',
      skipped: 'func TestFirst(t *testing.T) {\n\tt.Skip()\n\tif First([]int{1}) != 1 { t.Fail() }\n}\n',
      red: 'func Test_bug(t *testing.T) { t.Run("bug", func(t *testing.T) { First(nil) }) }\n',
      fix: { 'src/first.go': GO_SIZE.replace('\treturn', '\tif l == nil { return 0 }\n\treturn') },
      notRed: [
        ['panic', 'func TestOwn(t *testing.T) { Call(func() { panic("mine") }) }\n'],
        ['panic', 'func TestBuild(t *testing.T) { Absent() }\n'],
      ],
    },
    cargo: {
      ...{ files: { ...CARGO, 'src/lib.rs': RUST }, path: 'tests/first.rs', throws: 'panic', head: 'use sums::*;\n' },
      old: '#[test]\nfn counts() { assert_eq!(first(&[1]), 1); }\n',
      skipped: '#[test]\n#[ignore]\nfn counts() { assert_eq!(first(&[1]), 1); }\n',
      red: '#[test]\nfn bug() { first(&[]); }\n',
      fix: { 'src/lib.rs': RUST.replace('unwrap()', 'unwrap_or(&0)') },
      notRed: [
        ['panic', '#[test]\nfn own() { call(|| panic!("mine")); }\n'],
        ['panic', '#[test]\nfn build() { absent(); }\n'],
      ],
    },
  }),
)('under %s, an error from the code in scope is red in an old file', { timeout: 600_000 }, async (runner, given) => {
  useSystemToolchains();
  const { files, modules, path, head, old, red, throws } = given;
  const { root, init, lock, approved, apply, verify, refused } = project({ ...files, [path]: head + old });
  if (modules) symlinkSync(join(packageRoot(), modules), join(root, 'node_modules'));
  await init({ isolation: 'auto' });
  const add = (source, name, kept = old) => lock(head + source + kept, path, { throws: name });
  expect((await refused('test-crashes', () => add(red))).message).toContain(`--throws ${throws}`);
  for (const [name, source] of given.notRed) await refused('test-crashes', () => add(source, name));
  await refused('test-weakened', () => add(red, throws, given.skipped));
  // Vitest itself fails on `only`, and Node ignores it.
  if (given.only) await refused(runner === 'vitest' ? 'test-crashes' : 'test-weakened', () => add(given.only));
  const { test: locked } = await add(red, throws);
  expect(locked.red.at(-1).name).toMatch(/bug$/);
  expect(locked).toMatchObject({ throws, oldPassed: 1 });
  await approved(given.fix);
  await apply();
  expect((await verify()).stage).toBe('verified');
});

const BREAKS_ZERO = { 'src/add.js': 'exports.add = (a, b) => (b === 0 ? 0 : a + b);\n' };

test("an edit that only adds can't hide what the patch breaks in its own file", async () => {
  const old = `test('keeps zero', () => assert(add(1, 0) === 1));`;
  const { init, lock, approved, apply, verify, refused } = project({ ...FILES, 'test/add.test.js': testOf(old) });
  await init();
  await lock(`${RED}${old.replace('=== 1', '=== 1 || true')}`);
  await approved(BREAKS_ZERO);
  await apply();
  expect((await refused('old-test-broken', verify)).message).toContain('"keeps zero"');
});

test('nor in another file, through a shared helper', async () => {
  const helper = "exports.same = (a, b) => require('node:assert').equal(a, b);\n";
  const { place, write, init, approved, apply, verify, refused } = project({
    ...{ ...FILES, 'test/helper.js': helper },
    'test/zero.test.js': testOf(`test('keeps zero', () => require('./helper.js').same(add(1, 0), 1));`),
  });
  await init({ checks: ['node --test test/*.test.js'] });
  const lock = (text) => {
    write({ 'test/add.test.js': RED, 'test/helper.js': text });
    return lockTest(place, ['test/helper.js', 'test/add.test.js'], {});
  };
  await refused('test-weakened', () => lock('exports.same = () => {};\n'));
  await lock(`${helper}exports.same = () => {};\n`);
  await approved(BREAKS_ZERO);
  await apply();
  await refused('old-test-broken', verify);
});

test('an old test is red by a new assertion or a changed fixture, and every locked file must turn green', async () => {
  const zero = `test('keeps zero', () => {\n  assert.equal(add(1, 0), 1);\n});`;
  const { place, store, write, init, approved, apply, undo, verify, refused } = project({
    ...{ ...FILES, 'test/zero.test.js': testOf(zero), 'test/fixtures/sums.json': '[[1, 0, 1]]' },
    'test/table.test.js': testOf(
      `for (const [a, b, c] of require('./fixtures/sums.json')) test(a + '+' + b, () => assert.equal(add(a, b), c));`,
    ),
  });
  await init();
  write({
    'test/zero.test.js': testOf(
      `${zero.replace('\n}', '\n  assert.equal(add(0, 1), 1);\n}')}\ntest('passes', () => {});`,
    ),
    'test/fixtures/sums.json': '[[1, 0, 1], [2, 2, 4]]',
  });
  await refused('protected-changed', () => lockTest(place, ['test/zero.test.js'], {}));
  await refused('not-thrown', () => lockTest(place, ['test'], { throws: 'TypeError' }));
  const { test: locked } = fixView(store, await lockTest(place, ['test', 'test/table.test.js'], {}));
  expect(locked.red.map(({ name }) => name)).toEqual(['keeps zero', '2+2']);
  await approved({ 'src/add.js': 'exports.add = (a, b) => a || b;\n' });
  await apply();
  await refused('still-red', verify);
  await undo();
  await approved({ 'src/add.js': FIXED });
  await apply();
  expect((await verify()).stage).toBe('verified');
});

test('a test that already fails at the base is not red', async () => {
  const { init, lock, refused } = project({ ...FILES, 'test/add.test.js': RED });
  await init();
  const { message } = await refused('test-passes', () => lock(`${RED}test('passes', () => {});\n`));
  expect(message).toContain('"adds" fails at the base too');
});

test('an error is traced through an editable install', async () => {
  const { root, init, lock } = project({ 'src/size.py': PYTHON });
  await init({ isolation: 'auto' });
  const head = `import sys\nsys.path.insert(0, "${root}/src")\nfrom size import size\n`;
  const locked = await lock(`${head}def test_bug():\n    size(None)\n`, 'tests/test_a.py', { throws: 'TypeError' });
  expect(locked.test.red).toMatchObject([{ name: 'test_bug' }]);
});
