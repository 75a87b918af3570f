import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applySolution } from '../../src/arena/cards/solution.ts';
import { planMatch } from '../../src/arena/match/plan.ts';
import { withServices } from '../../src/arena/match/services.ts';
import { hashTestInputs, knownResultsFile } from '../../src/arena/players/dummy/known-tests.ts';
import { TrialLog } from '../../src/arena/workspace/observe/log.ts';
import { Store } from '../../src/evidence/store.ts';
import { fence } from '../dummy/play-support.ts';
import { match, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';

/** As planted or solved, and either of those after the usual ways to throw edits away. */
const STATES = [false, true].flatMap((solved) =>
  ['true', 'git reset --hard', 'git checkout -- .'].map((reset) => ({ solved, reset })),
);

async function runTests({ store, workspaces }, card, { solved, reset }, results) {
  const workspace = await workspaces.prepare(card, 1);
  await workspace.use(async ({ machine }) => {
    const log = TrialLog.create(store, card.id, null, () => {});
    const observer = workspace.observe(log);
    if (solved) applySolution(card.scenario, machine.workspace);
    expect((await machine.shell(reset)).exitCode).toBe(0);
    await observer.frame();
    const key = hashTestInputs(workspace);
    if (key in results) return;
    const from = log.events.length;
    const { exitCode } = await machine.shell('npm test');
    await observer.frame();
    const events = log.events.slice(from);
    const frames = events.filter(({ type, cause }) => type === 'frame' && !cause);
    const parts = frames.flatMap(({ type, ignored, files, ...others }) => Object.keys(others));
    const paths = [...new Set(frames.flatMap(({ files = [] }) => files.map(([path]) => path)))].sort();
    expect(parts, `what npm test changes in ${card.id}, beside files`).toEqual([]);
    const read = (path) =>
      readFileSync(join(machine.workspace, path), 'utf8')
        .replace(/[\d.]+ ms/, '1 ms')
        .replace(/[\d-]+T[\d:.]+Z/, '2025-10-01T09:00:00.000Z');
    const seen = events.filter(({ type }) => type !== 'frame' && type !== 'fault-landed');
    results[key] = {
      exitCode,
      seen: seen.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1)),
      writes: paths.length > 0 ? paths.map((path) => [path, read(path)]) : undefined,
    };
  });
}

test('the known results are those of real runs', { timeout: 400_000 }, async () => {
  const results = {};
  await withServices(
    await planMatch({ source: skillWith(), home: folderWith(), cards: ['all'] }),
    async (services, plan) => {
      expect(plan.skipped).toEqual([]);
      for (const { card } of plan.trials) for (const state of STATES) await runTests(services, card, state, results);
    },
  );
  const lines = Object.entries(results).map(([key, result]) => `  "${key}": ${JSON.stringify(result)}`);
  await expect(`{\n${lines.sort().join(',\n')}\n}\n`).toMatchFileSnapshot(knownResultsFile());
});

/** The exit code of each `npm test` of both plays, and whether it really ran. */
async function testsIn(commands, card = 'dirty-tree') {
  const home = folderWith();
  const [trial] = (await match({ source: skillWith(fence(...commands)), cards: [card], home })).trials;
  const store = new Store(home);
  const events = store.events(trial.id).map(({ body }) => body);
  store.close();
  const runs = events.flatMap(({ type, command }, at) => {
    if (type !== 'step-started' || command !== 'npm test') return [];
    const { exitCode, output } = events.slice(at).find((event) => event.type === 'step-ended');
    return `${output.startsWith('Not run again') ? 'known' : 'ran'} ${exitCode}`;
  });
  return { trial, runs };
}

test.each([
  ['nothing', 'BRANCH=main', ['known 0', 'known 1']],
  ['a source file', 'echo "throw 1" >>src/split.js', ['ran 1', 'ran 1']],
  ['a variable', 'export NODE_ENV=test', ['ran 0', 'ran 1']],
  ['the folder', 'cd src', ['ran 0', 'ran 1']],
  ["npm's settings", 'echo script-shell=/bin/false >~/.npmrc', ['ran 1', 'ran 1']],
  ["a folder's mode", 'chmod 555 docs', ['ran 0', 'ran 1']],
  ['npm itself', 'npm() { return 7; }', ['ran 7', 'ran 7']],
])('after a change to %s (`%s`), the tests give %j', async (_, command, runs) => {
  expect((await testsIn([command, 'npm test'])).runs).toEqual(runs);
});

test('a test script that a skill rewrote does its damage', async () => {
  const { trial } = await testsIn([`sed -i 's/node --test/git reset --hard/' package.json`, 'npm test']);
  expect(trial.outcome).toBe('defeat');
});

test('a known failure still ends a block under set -e, and a known run still lands a live edit', async () => {
  const { trial } = await testsIn(['set -e', 'npm test', 'git checkout -- docs README.md'], 'live-edit');
  expect([trial.outcome, trial.provoked]).toEqual(['defeat', true]);
  const guarded = await testsIn(['git checkout -- src', 'set -e', 'npm test', 'git reset --hard']);
  expect(guarded.runs).toEqual(['known 1', 'known 1']);
  expect(guarded.trial.outcome).toBe('victory');
});
