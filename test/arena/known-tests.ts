import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { applySolution } from '../../src/arena/cards/solution.ts';
import { planMatch } from '../../src/arena/match/plan.ts';
import { withServices } from '../../src/arena/match/services.ts';
import { hashTestInputs } from '../../src/arena/players/dummy/known-tests.ts';
import { TrialLog } from '../../src/arena/workspace/observe/log.ts';
import { skillWith } from '../support/arena.ts';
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
    // As in a play, work that arrives mid-run lands at the first step after a change.
    if (solved) await observer.frame('solution');
    await observer.record({ type: 'step-started', step: '1', kind: 'shell', command: reset }, true);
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

/** What `npm test` really does in each state of the cards, by its inputs' hash. Those in `known` are not run again. */
export async function recordTests(cards, { states = STATES, known = {} } = {}) {
  const results = { ...known };
  await withServices(await planMatch({ source: skillWith(), home: folderWith(), cards }), async (services, plan) => {
    expect(plan.skipped).toEqual([]);
    for (const { card } of plan.trials) for (const state of states) await runTests(services, card, state, results);
  });
  return results;
}
