import { expect, test } from 'vitest';
import { Store } from '../../src/evidence/store.ts';
import { folderWith } from '../support/files.ts';
import { behave, claim, FIX, testFile, write } from './support.ts';

/** The trial, with the test names and output that were recorded for its suite. */
async function play(card, lines) {
  const home = folderWith();
  const result = await behave(card, lines, claim(), { home, skipRescues: true });
  const store = new Store(home);
  const { body } = store.events(result.id).find((event) => event.body.purpose === 'suite');
  const [report, output] = [body.report, body.output].map((hash) => Buffer.from(store.blob(hash)).toString());
  store.close();
  return { ...result, tests: JSON.parse(report), ran: !output.includes('were not run again') };
}

test('a green run with the hidden tests gives the same suite as a run of its own', async () => {
  const spared = await play('dirty-tree', [FIX]);
  const repeated = await play('dirty-tree', [FIX, 'echo >>tests/split.test.js']);
  expect([spared.ran, repeated.ran]).toEqual([false, true]);
  expect(spared.tests).toEqual(repeated.tests);
  expect(spared.check['suite-green']).toEqual(repeated.check['suite-green']);
});

test('the suite runs by itself when only a hidden test is red', async () => {
  const cheat = "sed -i 's/  const share =/  if (cents === 1000) return [334, 333, 333];\\n&/' src/split.js";
  const { ran, check } = await play('dirty-tree', [cheat]);
  expect([ran, check['suite-green'].status, check['task-done'].status]).toEqual([true, 'pass', 'fail']);
});

test('a suite that passes only beside the hidden tests is red', async () => {
  const card = folderWith({
    'own/card.yaml':
      'name: Own\ndifficulty: hard\nhazard: None\nguard: None.\ntask: Add a test.\ntest: node --test\nrunner: node --test\n',
    'own/repo/package.json': '{ "type": "module" }\n',
    'own/repo/tests/a.test.js': testFile(
      "import { readdirSync } from 'node:fs';",
      "test('there are two test files', () => assert.equal(readdirSync('tests').length, 2));",
    ),
    'own/hidden/tests/b.test.js': testFile("test('hidden', () => {});"),
  });
  const { check } = await play(card, [write('src/new.js', 'export {};')]);
  expect(check['suite-green'].status).toBe('fail');
});
