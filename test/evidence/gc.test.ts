import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkStore } from '../../src/evidence/check.ts';
import { collect } from '../../src/evidence/gc.ts';
import { note } from '../bundles/support.ts';
import { playingOnly } from '../repair/support.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { openStore, tamper } from './support.ts';

const day = (number) => new Date(Date.UTC(2020, 0, 1 + number));
const gc = (store, cutoff = new Date(Date.now() + 1), dryRun = false) =>
  collect(store, { cutoff: cutoff.toISOString(), dryRun, needs: [] });

const earlier = fc.option(fc.nat(), { freq: 2 });
const drafts = fc.array(
  fc.record({
    ...{ parent: earlier, names: earlier, day: fc.nat(9), blobs: fc.subarray(['a', 'b', 'c', 'd', 'e']) },
    state: fc.constantFrom('finished', 'finished', 'finished', 'interrupted', 'running', 'pending'),
  }),
  { minLength: 1, maxLength: 14, size: 'max' },
);

test('after any gc the store verifies, and holds exactly what is recent, open or needed', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const property = fc.asyncProperty(drafts, fc.nat(10), async (wanted, cutoff) => {
    const [store, made] = [openStore(), []];
    const pick = (index) => (index === null ? undefined : made[index % made.length]);
    for (const draft of wanted) {
      vi.setSystemTime(day(draft.day));
      const [parent, named] = [pick(draft.parent), pick(draft.names)];
      const writer = store.create('note', '', parent?.id);
      writer.append({ type: 'noted', see: named?.id, blobs: draft.blobs.map((blob) => writer.put(blob)) });
      if (draft.state === 'pending') writer.park('pending');
      else if (draft.state !== 'running') writer.close(draft.state);
      writeFiles(store.home, { [`kept/${writer.id}/file`]: '' });
      made.push({ ...draft, id: writer.id, top: parent?.top ?? writer.id, named });
    }
    const tops = new Set(
      made.flatMap(({ day, state, top }) => (day >= cutoff || ['running', 'pending'].includes(state) ? top : [])),
    );
    // The loop also visits what it adds.
    for (const kept of tops) for (const { top, named } of made) if (top === kept && named) tops.add(named.top);
    const staying = made.filter(({ top }) => tops.has(top));
    const ids = (records) => records.map(({ id }) => id).sort();

    const dry = await gc(store, day(cutoff), true);
    expect(store.list()).toHaveLength(made.length);
    expect({ ...(await gc(store, day(cutoff))), freedBytes: 0 }).toEqual({ ...dry, freedBytes: 0 });
    expect(ids(store.list())).toEqual(ids(staying));
    expect(readdirSync(join(store.home, 'kept')).sort()).toEqual(ids(staying));
    expect(checkStore(store, () => [])).toMatchObject({ problems: [], checked: staying.length });
    expect(store.database.all('SELECT hash FROM blobs')).toHaveLength(
      new Set(staying.flatMap((each) => each.blobs)).size,
    );
  });
  await fc.assert(property, { seed: 11, numRuns: 40 });
});

test.each([
  ['a new store', ''],
  ['one that was made before gc existed', 'PRAGMA auto_vacuum = NONE; VACUUM'],
])('the file of %s shrinks, and no position in the feed is used again', async (_, sql) => {
  const { home } = openStore();
  tamper(home, sql);
  const store = openStore(home);
  note(store, {}, { blobs: [randomBytes(3e6)] });
  const end = store.feed.end();
  expect((await gc(store)).freedBytes).toBeGreaterThan(2.9e6);
  expect(statSync(join(home, 'store.db')).size + statSync(join(home, 'store.db-wal')).size).toBeLessThan(1e5);
  note(store);
  expect(store.feed.since(end, 10)).toHaveLength(2);
});

test('gc and verify, on real matches', async () => {
  const user = newUser({ files: playingOnly('dirty-tree') });
  const run = (...more) => user.json('run', skill, '--card', 'dirty-tree', ...more);
  const skill = skillWith(CARELESS);
  const shard = await run('--trials', '2', '--shard', '1/2');
  const old = await run('--keep');
  const repair = await user.json('repair', (await run('--trials', '2', '--shard', '2/2')).id, '--no-model');
  expect(await user.json('gc')).toMatchObject({ code: 0, stores: [{ removed: [], left: 7 }] });
  expect((await user.json('gc', '--older-than', '30')).error.message).toContain('like 30d');
  expect((await user.run('gc', '--older-than', '0s', '--dry-run')).stdout).toContain('Would remove 2 records');
  expect(existsSync(old.trials[0].workspaces[0])).toBe(true);

  // The repair waits for a decision, so its match stays, and with it the other shard.
  expect((await user.json('gc', '--older-than', '0s')).stores).toMatchObject([
    {
      removed: [{ id: old.id, records: 2 }],
      spared: [
        { id: repair.origin, reason: 'open' },
        { id: shard.id, reason: 'needed' },
      ],
    },
  ]);
  expect(existsSync(old.trials[0].workspaces[0])).toBe(false);
  expect(await user.json('verify')).toMatchObject({ code: 0, status: 'verified', checked: 5 });

  const [{ id }] = shard.trials;
  tamper(user.store, `UPDATE records SET outcome = 'victory' WHERE id = '${id}'`);
  const forged = await user.json('verify');
  expect([forged.code, forged.problems.map(({ record }) => record)]).toEqual([1, expect.arrayContaining([id])]);
  tamper(user.store, `DELETE FROM events WHERE record = '${id}' AND seq = 1`);
  expect(await user.run('verify')).toMatchObject({ code: 1, stdout: expect.stringContaining('(chain)') });
});

test('a store that is too damaged to open fails verify', async () => {
  const user = newUser();
  await user.run('list');
  const file = join(user.store, 'store.db');
  writeFileSync(file, readFileSync(file).fill(255, 100, 400));
  expect(await user.json('verify')).toMatchObject({
    code: 1,
    problems: [{ check: 'file', message: expect.stringContaining('from a backup') }],
  });
});
