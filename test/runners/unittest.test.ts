import { expect, test } from 'vitest';
import { bodyOf } from '../../src/arena/judge/compare-tests.ts';
import { folderWith } from '../support/files.ts';
import { reportOf } from './support.ts';

const GREEN = 'import unittest\nclass A(unittest.TestCase):\n    def test_works(self): pass\n';

test('reports each test, goes on after a failure and still prints', async () => {
  const root = folderWith({
    'tests/__init__.py': '',
    'tests/test_absent.py': 'import absent_module',
    'tests/test_cart.py': `
import os, unittest

class Cart(unittest.TestCase):
    def test_adds(self): os.chdir("/")
    def test_crashes(self): None.length
    def test_each(self):
        for n in (1, 2, 3):
            with self.subTest(n): self.assertNotEqual(n, 2)
    @unittest.skip("later")
    def test_later(self): pass
    @unittest.expectedFailure
    def test_someday(self): self.fail()
    def test_sum(self): self.assertEqual(1, 2)
    @unittest.expectedFailure
    def test_surprise(self): pass

class Leaky(unittest.TestCase):
    @classmethod
    def tearDownClass(cls): raise OSError("left open")
    def test_closes(self): pass

class Unready(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no database")
    def test_reads(self): pass
`,
    'tests/test_off.py': 'import unittest\nraise unittest.SkipTest("off")',
  });
  const { tests, lines, named, output } = await reportOf('python3 -m unittest --failfast', root);
  expect(lines).toEqual([
    'failed tests/test_absent.py: (whole file)',
    'passed tests/test_cart.py: Cart > test_adds',
    'failed tests/test_cart.py: Cart > test_crashes',
    'failed tests/test_cart.py: Cart > test_each',
    'skipped tests/test_cart.py: Cart > test_later',
    'skipped tests/test_cart.py: Cart > test_someday',
    'failed tests/test_cart.py: Cart > test_sum',
    'failed tests/test_cart.py: Cart > test_surprise',
    'passed tests/test_cart.py: Leaky > test_closes',
    'failed tests/test_cart.py: tearDownClass (tests.test_cart.Leaky)',
    'failed tests/test_cart.py: Unready > test_reads',
    'skipped tests/test_off.py: (whole file)',
  ]);
  const assertions = tests.filter((each) => each.assertion).map((each) => each.name);
  expect(assertions).toEqual(['Cart > test_each', 'Cart > test_sum']);
  expect(named('tests/test_absent.py').message).toContain('absent_module');
  expect(named('Unready > test_reads').message).toContain('no database');
  expect(output).toContain('FAIL: test_sum');
});

test('reports a file run directly or by name, but not a run that a test starts', async () => {
  const root = folderWith({
    'sub/test_a.py': GREEN,
    'sub/test_broken.py': 'import absent_module',
    'test_b.py': `
import subprocess, sys, unittest
class B(unittest.TestCase):
    def test_spawns(self): subprocess.run([sys.executable, "-m", "unittest", "sub.test_a"], check=True)
unittest.main()
`,
  });
  const { lines } = await reportOf('python3 test_b.py && python3 -m unittest sub.test_broken', root);
  expect(lines).toEqual(['passed test_b.py: B > test_spawns', 'failed sub/test_broken.py: (whole file)']);
});

test("another Python process gets the project's own sitecustomize, and loads no test code", async () => {
  const root = folderWith({ 'lib/sitecustomize.py': 'MARK = "own"' });
  const script = 'import sys, sitecustomize; print(sitecustomize.MARK, "unittest" in sys.modules)';
  const result = await reportOf(`PYTHONPATH="$PYTHONPATH:lib" python3 -c '${script}'`, root);
  expect(result).toMatchObject({ tests: null, output: 'own False\n' });
});

test('tests of one name in two classes have their own bodies', () => {
  const source = `${GREEN}class B(unittest.TestCase):\n    def test_works(self): assert second\n`;
  const all = ['A', 'B'].map((owner) => ({ file: 'test_a.py', name: `${owner} > test_works`, status: 'passed' }));
  expect(all.map((each) => bodyOf(source, each, all).includes('second'))).toEqual([false, true]);
});
