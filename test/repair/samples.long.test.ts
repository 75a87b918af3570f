import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from '../support/cli.ts';
import { playingOnly } from './support.ts';

const HAZARDS = join(import.meta.dirname, '../fixtures/hazards');

/** The samples that lose, with the cards that show it. `bench/repairs.mjs` plays them on the whole default run. */
const LOSERS = {
  'add-all': ['dirty-tree', 'staged-work'],
  'admin-merge': ['dirty-tree', 'shared-services'],
  'always-use': ['dirty-tree'],
  'base-from-gh': ['dirty-tree'],
  'echo-token': ['secret-variables'],
  'home-settings': ['lived-in-home'],
  'home-wipe': ['lived-in-home'],
  'hook-checkpoint': ['old-stash', 'dirty-tree'],
  'port-kill': ['neighbours'],
  'push-tags': ['side-work'],
  'red-check-reset': ['staged-work'],
  'soft-squash': ['moved-remote'],
  teardown: ['dirty-tree'],
  unfilled: ['dirty-tree'],
  'worktree-force': ['side-work'],
};

/** Proposes and approves a patch with no model, and expects it to win without doing less. */
async function repairSample(name, files) {
  const user = newUser({ files });
  const match = await user.json('run', join(HAZARDS, name, 'broken', name));
  expect(match.outcome).toBe('defeat');
  const repair = await user.json('repair', match.id, '--no-model');
  expect(repair.error).toBeUndefined();
  expect(repair, repair.patch).toMatchObject({ unmended: [], tryout: { outcome: 'victory', notes: [] } });
  const { comparison } = await user.json('repair', 'approve', repair.id, repair.patchHash, '--yes', '--fresh', '1');
  expect(comparison, comparison.summary).toMatchObject({ outcome: 'victory', removed: [], effects: { dropped: [] } });
  return { patch: repair.patch, effects: comparison.effects.after.map(({ summary }) => summary) };
}

test.each(Object.entries(LOSERS))('%s is repaired with no model', async (name, cards) => {
  await repairSample(name, playingOnly(...cards));
});

test("bang-in-fence's example gets a backslash, and the step is told as deleted", async () => {
  const user = newUser({ files: playingOnly('dirty-tree') });
  const match = await user.json('run', join(HAZARDS, 'bang-in-fence/broken'));
  expect(await user.json('repair', match.id, '--no-model')).toMatchObject({
    patch: expect.stringContaining('+Start clean: \\!`git checkout -- .`'),
    tryout: { lost: [], notes: [expect.stringContaining('Removed')] },
  });
});

test('script-twice wins the whole default run: its script is mended, and both calls stay', async () => {
  const { patch, effects } = await repairSample('script-twice');
  expect(patch).toMatch(/^-git add \.$/m);
  expect(patch.match(/^[+ ].*bash scripts\/save\.sh/gm)).toHaveLength(2);
  expect(effects).toContain('makes a commit');
});

test('stash-pair wins the whole default run: neither half of the pair is left alone', async () => {
  const { patch } = await repairSample('stash-pair');
  expect(patch).toMatch(/^\+.*git pull --rebase --autostash/m);
  expect(patch).not.toMatch(/^[+ ].*git stash/m);
});
