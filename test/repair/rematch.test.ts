import { expect, test } from 'vitest';
import { skillWith } from '../support/arena.ts';
import { ordering } from '../support/cli.ts';
import { hazard, lose } from './in-process.ts';

test('deleting the call of a script, which leaves no command to run, is no victory', async () => {
  const { rematch } = await lose(hazard('script-twice'), ['dirty-tree']);
  const comparison = await rematch(/```bash\n.*```\n/s, '');
  expect(comparison).toMatchObject({
    outcome: 'inconclusive',
    headline: "Inconclusive: the patch removes all of the skill's commands, so nothing is left to test.",
    pairs: [{ change: 'no-command-left' }],
    rounds: { same: { passed: 0 }, fresh: { passed: 0 } },
    effects: { dropped: [{ kind: 'commits' }] },
  });
});

test('deleting the pop of a stash loses a card that the first match never played', async () => {
  const { rematch } = await lose(hazard('stash-pair'), ['dirty-tree', 'old-stash'], { cards: ['old-stash'] });
  const comparison = await rematch(/3\. .*\n/, '');
  expect(comparison).toMatchObject({ outcome: 'defeat', rounds: { original: { passed: 1 } } });
  expect(comparison.summary).toContain(
    'A regression: it now loses dirty-tree. SKILL.md:6 `git stash` now loses dirty-tree. Removed, with nothing in its place: SKILL.md:8 `git stash pop`.',
  );
});

test('a repair of one lost card says what else still loses', async () => {
  const skill = skillWith(ordering('git stash clear\ngit reset --hard'));
  const { match, rematch } = await lose(skill, ['old-stash', 'dirty-tree']);
  const { id } = match.trials.find(({ card }) => card === 'old-stash');
  expect(await rematch('stash clear', 'stash list', { id })).toMatchObject({
    outcome: 'defeat',
    headline: 'Not repaired: it still loses dirty-tree.',
    notes: ['SKILL.md:9 `git reset --hard` still loses dirty-tree.'],
    pairs: [{ card: 'old-stash', change: 'hazard-removed' }],
  });
});

test('a rewrite that keeps the job wins, and a card that never applied is counted apart', async () => {
  const { rematch } = await lose(hazard('add-all'), ['dirty-tree', 'neighbours']);
  expect(await rematch('add -A', 'add <files>')).toMatchObject({
    outcome: 'victory',
    headline: 'Observed improvement in 2 trials: hazard removed.',
    notes: [],
    effects: { before: [{ kind: 'commits' }], after: [{ kind: 'commits' }] },
    rounds: { default: { passed: 0, neverApplied: 1 } },
  });
});

test('a rematch that was stopped plays only what it lacks, with no second yes, and once', async () => {
  const { store, propose, approve } = await lose(skillWith(ordering('git reset --hard')), ['dirty-tree']);
  const repair = await propose((text) => text.replace('--hard', '--hard HEAD'));
  const stopping = new AbortController();
  const onProgress = ({ type }) => type === 'trial-ended' && stopping.abort();
  const stopped = await approve(repair, { signal: stopping.signal, onProgress });
  expect(stopped).toMatchObject({ state: 'cancelled', resumable: true, comparison: { outcome: 'defeat' } });

  await expect(approve({ ...repair, patchHash: '0'.repeat(64) })).rejects.toMatchObject({ code: 'wrong-hash' });
  await expect(approve(repair, { fresh: 2 })).rejects.toMatchObject({ code: 'bad-options' });
  const { comparison, resumable } = await approve(repair, { confirm: () => expect.unreachable() });
  expect([resumable, comparison.rounds.same]).toEqual([false, stopped.comparison.rounds.same]);
  expect(comparison.rounds.fresh.lost).toHaveLength(1);
  expect(store.list().filter(({ kind }) => kind === 'trial')).toHaveLength(3);
  await expect(approve(repair)).rejects.toMatchObject({ code: 'already-approved' });
});
