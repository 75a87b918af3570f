import { expect, test } from 'vitest';
import { checkOnlyAdded } from '../../src/firewall/rules/kept.ts';
import { lockTest } from '../../src/firewall/steps/lock.ts';
import { fixView } from '../../src/reports/views/fix.ts';
import { FILES, FIXED, project, testOf } from './support.ts';

const ZERO = `test('keeps zero', () => {\n  assert.equal(add(1, 0), 1);\n});`;
const BROKEN = `test('is broken', () => assert.fail('for years'));`;
const ADDS = `test('adds', () => assert.equal(add(1, 2), 3));`;
const PATH = 'test/add.test.js';

test('a test added to an old file is the red one, and the old ones must be kept', async () => {
  const old = `${ZERO}\n${BROKEN}`;
  const { place, store, write, init, lock, approved, apply, verify, refused } = project({
    ...FILES,
    [PATH]: testOf(old),
  });
  await init();
  await refused('test-weakened', () => lock(testOf(`${BROKEN}\n${ADDS}`)));
  await refused('test-weakened', () => lock(testOf(`${old.replace('test(', 'test.skip(')}\n${ADDS}`)));
  await refused('bad-test', () => lockTest(place, [PATH, 'src/add.js'], {}));
  write({ [PATH]: testOf(`${old}\n${ADDS} // \0`), 'test/fixtures/a.bin': '\0\x01' });
  expect(fixView(store, await lockTest(place, [PATH, 'test/fixtures'], {})).test).toMatchObject({
    ...{ red: [{ name: 'adds' }], oldPassed: 1, oldFailing: ['is broken'] },
    files: [
      { role: 'test', change: 'changed', text: expect.stringContaining(`\n+${ADDS}`) },
      { role: 'fixture', change: 'new', text: null, bytes: 2 },
    ],
  });
  await approved({ 'src/add.js': FIXED });
  write({ 'test/fixtures/a.bin': '\0\x02' });
  await refused('test-changed', apply);
  write({ 'test/fixtures/a.bin': '\0\x01' });
  await apply();
  expect((await verify()).stage).toBe('verified');
});

test.each([
  ['a.js', "import { a } from './a';\nit('a', () => {});", "import {\n  b,\n  c,\n} from './b';\nit('a', () => {});"],
  ['a.js', "it('a', () => { expect(f(1)).toBe(2) }) // why", 'it("a", () => {\r\n  expect(f(1)).toBe(2);\r\n});'],
  ['a.js', "it.skip('a', () => f());", "it('a', () => f());\nit('b', () => {\n  return g();\n});"],
  [
    'a.py',
    '@mark.parametrize("v", [1, 2])\ndef test_a(v): ...',
    '@mark.parametrize("v", [1, 3, 2])\ndef test_a(v): ...',
  ],
  ['a.py', 'import os\n@pytest.mark.xfail(reason="bug")\ndef test_a(): ...', 'from x import (\n y)\ndef test_a(): ...'],
  ['a_test.go', 'import "a"\nfunc TestA() {\n\tt.Skip("bug")\n}', 'import (\n\t"b"\n)\nfunc TestA() {\n}'],
  ['fixtures/a.js', 'one', 'two'],
  [
    'a.py',
    '@mark.skipif(A)\ndef test_a(): ...',
    '@mark.skipif(B)\ndef test_b(): ...\n@mark.skipif(A)\ndef test_a(): ...',
  ],
  [
    'a.js',
    "describe('d', () => {\n  it('a', f);\n});",
    "describe('d', () => {\n  it('a', f);\n  it.skip('b', g);\n});",
  ],
  ['a.js', "it('a', () => {\n  f();\n});", "it('a', () => {\n  return f();\n});"],
  ['a.js', "it('a', () => {\n  f();\n});", "it('a', () => {\n  f();\n  if (x) return g();\n});"],
  [
    'a.js',
    "it('a', () => {\n  f();\n});",
    "it('a', () => {\n  g(() => {\n    if (x) return;\n  });\n  if (x) {\n    h();\n  }\n  f();\n});",
  ],
  ['a.js', 'function help(x) {\n  f();\n}', 'function help(x) {\n  if (x) return g();\n  f();\n}'],
  ['a.py', 'def test_a():\n  f()', 'def test_a():\n  s = """\n  return 1\n  """\n  f()'],
])('%s may change from %j', (path, before, after) => {
  expect(() => checkOnlyAdded(path, before, after)).not.toThrow();
});

test.each([
  ['emptied', ZERO.replace('assert.equal(add(1, 0), 1);', '')],
  ['commented out', ZERO.replace('assert', '// assert')],
  ['in a block comment', `/*\n${ZERO}\n*/`],
  ['loosened', ZERO.replace('equal', 'ok')],
  ['given another value', ZERO.replace('), 1)', '), 2)')],
  ['renamed', ZERO.replace('zero', 'one')],
  ['cut short', ZERO.replace('  assert', '  return;\n  assert')],
  ['cut short on its line', ZERO.replace('  assert', '  return; assert')],
  ['cut short on a condition', ZERO.replace('  assert', '  if (process.env.CI) return;\n  assert')],
  ['cut short in a block', ZERO.replace('  assert', '  if (slow) {\n    return;\n  }\n  assert')],
  ['cut short with a value', ZERO.replace('  assert', '  return true;\n  assert')],
  ['cut short after a new function', ZERO.replace('  assert', '  const f = () => 1;\n  return;\n  assert')],
  ['put behind a condition', ZERO.replace('  assert', '  if (slow) assert')],
  ['skipped on a condition', ZERO.replace('() =>', '{ skip: !!process.env.CI }, () =>')],
  ['skipped from inside', ZERO.replace('() => {', '(t) => {\n  if (slow) t.skip();')],
  ['skipped on one system', ZERO.replace('test(', 'test.skipIf(windows)(')],
  ['allowed to fail', ZERO.replace('() =>', '{ todo: true }, () =>')],
  ['caught', ZERO.replace(/ {2}assert.*/, '  try {\n  $&\n  } catch {}')],
])('an old test may not be %s', (_, after) => {
  for (const whole of [`${after}\n${ADDS}`, `${ADDS}\n${after}`]) {
    expect(() => checkOnlyAdded(PATH, ZERO, whole)).toThrow(/Line \d/);
  }
});

test.each([
  ['a.py', 'def test_a():\n    assert f()', 'def test_a():\n    if CI:\n        return None\n    assert f()'],
  ['a_test.go', 'func TestA() {\n\tf()\n}', 'func TestA() {\n\tif testing.Short() {\n\t\treturn\n\t}\n\tf()\n}'],
])('an old test in %s may not be left early', (path, before, after) => {
  expect(() => checkOnlyAdded(path, before, after)).toThrow(/Line 3 adds a `return`/);
});

test.each([
  ['a.py', 'def test_a():\n    f()', '@pytest.mark.xfail\ndef test_a():\n    f()'],
  ['a.py', '@slow\ndef test_a():\n    f()', '@pytest.mark.skipif(\n    CI,\n)\n@slow\ndef test_a():\n    f()'],
  ['a_test.go', 'func TestA() {\n\tf()\n}', 'func TestA() {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tf()\n}'],
])('an old test in %s may not gain a skip that need not apply here', (path, before, after) => {
  expect(() => checkOnlyAdded(path, before, after)).toThrow(/Line \d lets an old test be skipped/);
});

test('with --throws, an error is red only if the code in scope threw it', async () => {
  const { init, lock, refused } = project({ ...FILES, 'src/torn.js': 'null.x;' });
  await init();
  const lockThrowing = (body) => lock(testOf(body), PATH, { throws: 'TypeError' });
  const notRed = [`null.x`, `add({ valueOf: () => null.x }, 1)`, `require('../src/torn.js')`];
  await refused('test-crashes', () => lockThrowing(notRed.map((body) => `test('a', () => ${body});`).join('\n')));
  expect((await lockThrowing(`test('mixes', () => add(1n, 1));`)).test.red).toMatchObject([{ name: 'mixes' }]);
});
