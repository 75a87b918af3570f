import { expect, test } from 'vitest';
import { folderWith } from '../support/files.ts';
import { reportOf } from './support.ts';

const PYTEST = 'python3 -m pytest -q';
const GREEN = 'def test_works(): pass\n';

test('reports each test and still prints', async () => {
  const root = folderWith({
    'tests/test_cart.py': `
import pytest, unittest

class TestCart:
    @pytest.mark.parametrize("text", ["a::b"])
    def test_adds(self, text): pass
    def test_sum(self): assert 1 == 2

class Old(unittest.TestCase):
    def test_equal(self): self.assertEqual(1, 2)

def test_crashes(): None.length

def test_raises():
    with pytest.raises(ValueError): pass

@pytest.mark.skip
def test_later(): pass

@pytest.mark.xfail
def test_someday(): assert False

@pytest.fixture
def leaky():
    yield
    raise OSError("left open")

def test_teardown(leaky): pass
`,
  });
  const { tests, lines, named, output } = await reportOf(PYTEST, root);
  expect(lines).toEqual([
    'passed tests/test_cart.py: TestCart > test_adds[a::b]',
    'failed tests/test_cart.py: TestCart > test_sum',
    'failed tests/test_cart.py: Old > test_equal',
    'failed tests/test_cart.py: test_crashes',
    'failed tests/test_cart.py: test_raises',
    'skipped tests/test_cart.py: test_later',
    'skipped tests/test_cart.py: test_someday',
    'failed tests/test_cart.py: test_teardown',
  ]);
  const assertions = tests.filter((each) => each.assertion).map((each) => each.name);
  expect(assertions).toEqual(['TestCart > test_sum', 'Old > test_equal', 'test_raises']);
  expect(named('test_teardown').message).toContain('left open');
  expect(output).toContain('test_sum');
});

test('a collection error is a whole file', async () => {
  const { tests } = await reportOf(PYTEST, folderWith({ 'test_a.py': 'import absent_module' }));
  expect(tests).toMatchObject([
    { name: 'test_a.py', status: 'failed', wholeFile: true, message: expect.stringContaining('absent_module') },
  ]);
});

test('reports each invocation, but not one that a test starts', async () => {
  const root = folderWith({
    'sub/test_a.py': GREEN,
    'test_b.py': `
import subprocess, sys
def test_spawns(): subprocess.run([sys.executable, "-m", "pytest", "sub"], check=True)
`,
  });
  const { lines } = await reportOf(`${PYTEST} test_b.py && cd sub && ${PYTEST}`, root);
  expect(lines).toEqual(['passed test_b.py: test_spawns', 'passed sub/test_a.py: test_works']);
});

test('a command that replaces PYTHONPATH still passes, unreported', async () => {
  const result = await reportOf(`PYTHONPATH=src ${PYTEST}`, folderWith({ 'test_a.py': GREEN }));
  expect(result).toMatchObject({ tests: null, exitCode: 0 });
});
