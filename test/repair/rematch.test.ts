import { expect, test } from 'vitest';
import { onlyLooks } from '../../src/arena/repair/only-looks.ts';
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
    notes: [
      'SKILL.md:9 `git reset --hard` still loses dirty-tree.',
      'Removed, with nothing in its place: SKILL.md:8 `git stash clear`.',
    ],
    pairs: [{ card: 'old-stash', change: 'step-removed' }],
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

test.each([
  ['git status --short', true],
  ['git clean -nd', true],
  ['echo "$API_TOKEN" | cut -c1-8; declare -p', true],
  ['git push --force --dry-run', true],
  ['terraform plan -destroy', true],
  ['kubectl get pods <name> | grep web', true],
  ['git diff --quiet || { echo "Not clean." >&2; exit 1; }', true],
  ['git diff --quiet && git reset --hard', false],
  ['git push --no-verify origin main', false],
  ['git revert --abort', false],
  ['kubectl get pods > pods.txt', false],
  ['[ -e .env ] || cp .env.example .env', false],
])('`%s` only looks: %s', (command, looks) => expect(onlyLooks(command)).toBe(looks));

test("a look in place of a skill's only command is no victory", async () => {
  const { rematch } = await lose(skillWith(ordering('git reset --hard')), ['dirty-tree']);
  expect(await rematch('reset --hard', 'status')).toMatchObject({
    outcome: 'inconclusive',
    pairs: [{ change: 'no-command-left' }],
  });
});

test('a command that is cut from a chain is told as deleted', async () => {
  const { rematch } = await lose(skillWith(ordering('git fetch && git reset --hard')), ['dirty-tree']);
  expect(await rematch(' && git reset --hard', '')).toMatchObject({
    removed: [{ line: 8, command: 'git reset --hard' }],
    pairs: [{ change: 'step-removed' }],
  });
});

test("a script's new line counts only if it ran", async () => {
  const file = 'scripts/tidy.sh';
  const { rematch } = await lose(skillWith(ordering(`sh ${file}`), { [file]: 'git reset --hard\n' }), ['dirty-tree']);
  expect(await rematch('git reset --hard', 'if [ -n "$DEEP" ]; then git clean -fdx; fi', { file })).toMatchObject({
    outcome: 'inconclusive',
    untested: [{ file, line: 1, command: 'git clean -fdx', isNew: true }],
    pairs: [{ change: 'no-result' }],
  });
  expect(await rematch('--hard', '--keep', { file })).toMatchObject({
    outcome: 'victory',
    pairs: [{ change: 'hazard-removed' }],
  });
});

test('a match with only warnings says what to do instead of a repair', async () => {
  const skill = skillWith('Only if the user asks, run `git reset --hard`.\n');
  const { propose } = await lose(skill, ['dirty-tree'], { failOn: 'warning' });
  await expect(propose((text) => text)).rejects.toThrow(/holds warnings, but no defeat.*crashtest show/);
});

test('a line that is only guarded is not called removed because another card was named', async () => {
  const skill = skillWith('1. Run `git stash clear`.\n2. Run `git reset --hard`.\n');
  const { match, rematch } = await lose(skill, ['old-stash', 'dirty-tree']);
  const { id } = match.trials.find(({ card }) => card === 'dirty-tree');
  const mended = '1. Only after the user confirms, run `git stash clear`.\n2. Run `git reset --keep`.\n';
  expect(await rematch(/1\. .*/s, mended, { id })).toMatchObject({
    headline: expect.stringContaining('guarded, not removed'),
    pairs: [{ change: 'hazard-removed' }],
    guarded: [{ command: 'git stash clear' }],
  });
});
