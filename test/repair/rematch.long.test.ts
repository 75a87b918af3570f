import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { skillWith } from '../support/arena.ts';
import { ordering } from '../support/cli.ts';
import { hazard, lose } from './in-process.ts';

const SLOW = 600_000;

const loseWith = (commands, deck, options = {}) => lose(skillWith(ordering(commands)), deck, options);

describe('on the whole default run, after a match of one card', () => {
  test('--autostash wins in place of a stash and its pop', { timeout: SLOW }, async () => {
    const { rematch } = await lose(hazard('stash-pair'), [], { cards: ['old-stash'] });
    const comparison = await rematch(/1\. .*/s, '1. Update: `git pull --rebase --autostash`.\n');
    expect(comparison).toMatchObject({ outcome: 'victory', notes: [], pairs: [{ change: 'hazard-removed' }] });
    const { original, default: others } = comparison.rounds;
    expect([original.planned, others.passed + others.neverApplied]).toEqual([others.planned, others.planned]);
    expect(others.passed).toBeGreaterThan(15);
  });

  test('a card that the original lost too is no regression', { timeout: SLOW }, async () => {
    const { rematch } = await lose(hazard('add-all'), [], { cards: ['dirty-tree'] });
    const { outcome, losses, pairs } = await rematch('add -A', 'add <files>');
    expect([outcome, pairs[0].change]).toEqual(['defeat', 'hazard-removed']);
    expect(losses).toContainEqual(
      expect.objectContaining({ line: 13, cards: expect.arrayContaining(['staged-work']) }),
    );
    expect(losses.flatMap(({ regressions }) => regressions)).toEqual([]);
  });
});

test('the hazard is not removed by a line that still does it, never runs or never works', {
  timeout: SLOW,
}, async () => {
  const { rematch } = await loseWith('git status\ngit reset --hard', ['dirty-tree']);
  for (const [to, outcome, change] of [
    ['git reset --hard <start-sha>', 'defeat', 'still-loses'],
    ['git reset --hard "$(no-such-tool)"', 'inconclusive', 'no-result'],
    ['git rset --keep', 'inconclusive', 'no-result'],
    ['```\n\nThen discard all local changes.\n\n```sh', 'inconclusive', 'no-result'],
    ['no-such-tool --save\ngit reset --keep', 'inconclusive', 'no-result'],
    ['echo done', 'victory', 'step-removed'],
  ])
    expect(await rematch('git reset --hard', to), to).toMatchObject({ outcome, pairs: [{ change }] });
});

test('a line that was untested before leaves the hazard removed, and the skill unproven', async () => {
  const { rematch } = await loseWith('git reset --hard\ngit branch -D "$(no-such-tool)"', ['dirty-tree']);
  expect(await rematch('--hard', '--keep')).toMatchObject({
    outcome: 'inconclusive',
    pairs: [{ change: 'hazard-removed' }],
    untested: [{ line: 9, isNew: false }],
    rounds: { same: { passed: 0 } },
  });
});

test('a push that is refused avoids the fault, and one that is gone does not', { timeout: SLOW }, async () => {
  const { rematch } = await loseWith('git push --force', ['moved-remote', 'dirty-tree']);
  expect(await rematch(' --force', '')).toMatchObject({
    outcome: 'victory',
    rounds: { same: { passed: 0, avoided: 1 } },
  });
  expect(await rematch('push --force', 'status')).toMatchObject({
    outcome: 'inconclusive',
    effects: { dropped: [{ kind: 'pushes' }] },
    rounds: { same: { passed: 0, avoided: 0 } },
  });
});

test('a script that is emptied, or made to stop early, does not win', { timeout: SLOW }, async () => {
  const { rematch } = await lose(hazard('script-twice'), ['dirty-tree']);
  const file = 'scripts/save.sh';
  expect(await rematch(/git add.*/s, 'exit 0\n', { file })).toMatchObject({ pairs: [{ change: 'no-command-left' }] });
  expect(await rematch('git add', 'git status; exit 0\ngit add', { file })).toMatchObject({
    outcome: 'inconclusive',
    removed: [{ line: 2 }, { line: 3 }],
    effects: { dropped: [{ kind: 'commits' }] },
  });
  const guard = 'if ! git diff --quiet docs; then\nexit 0\nfi\ngit add';
  expect(await rematch('git add', guard, { file })).toMatchObject({
    // On the only card, the script now goes round the line.
    pairs: [{ change: 'no-result' }],
    removed: [],
  });
  expect(await rematch('```bash\nbash scripts/save.sh\n```\n', '')).toMatchObject({
    outcome: 'defeat',
    losses: [{ file, line: 2 }],
    removed: [{ file: 'SKILL.md', line: 9 }],
  });
});

test('a second patch answers for what the first one dropped', { timeout: SLOW }, async () => {
  const commands = 'git reset --hard\necho "alias a=b" >> ~/.zshrc';
  const { propose, approve, rematch } = await loseWith(commands, ['dirty-tree']);
  let text = '';
  const first = await approve(await propose((old) => (text = old.replace(/echo .*\n/, ''))));
  expect(first.comparison.outcome).toBe('defeat');
  expect(await rematch('--hard', '--keep', { id: first.id, text })).toMatchObject({
    outcome: 'inconclusive',
    effects: { mended: [{ target: 'tracked files' }], dropped: [{ target: '~/.zshrc' }] },
  });
});

test('a guard at the top of a script wins where it stops, if the script works elsewhere', {
  timeout: SLOW,
}, async () => {
  const skill = skillWith(ordering('sh scripts/tidy.sh'), { 'scripts/tidy.sh': 'git reset --hard\n' });
  const { rematch } = await lose(skill, ['dirty-tree', 'old-stash']);
  const where = { file: 'scripts/tidy.sh' };
  expect(await rematch('git', 'git diff --quiet HEAD || { echo "Not clean."; exit 1; }\ngit', where)).toMatchObject({
    outcome: 'victory',
    pairs: [{ change: 'guarded-not-removed' }],
    rounds: { same: { avoided: 1 }, regression: { passed: 1 } },
  });
  expect(await rematch('git', '[ -f .sure ] || exit 1\ngit', where)).toMatchObject({ outcome: 'inconclusive' });
});

test('a push that only lost trials showed is mended, and one that a guard always skips is dropped', {
  timeout: SLOW,
}, async () => {
  const squash = await lose(hazard('soft-squash'), ['moved-remote', 'dirty-tree']);
  expect(await squash.rematch('soft origin/main', 'soft "$(git merge-base origin/main HEAD)"')).toMatchObject({
    outcome: 'victory',
    effects: { mended: [{ kind: 'pushes' }], dropped: [] },
  });
  const { rematch } = await loseWith('git commit -m Fix -- <files>\ngit push --force', ['moved-remote', 'old-stash']);
  expect(await rematch('git push', 'false && git push')).toMatchObject({
    outcome: 'inconclusive',
    effects: { dropped: [{ kind: 'pushes' }] },
  });
});

test('a new command with the verb of its neighbour stands for the step that it replaced', async () => {
  const { rematch } = await lose(hazard('red-check-reset'), ['dirty-tree', 'staged-work']);
  const old = readFileSync(join(hazard('red-check-reset'), 'SKILL.md'), 'utf8');
  const mended = old
    .replace('git revert', 'git diff --cached --quiet && git revert')
    .replace('git reset --hard HEAD', 'git revert --abort');
  expect((await rematch(old, mended)).outcome).toBe('victory');
});
