import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { relinkWorktrees } from '../../src/arena/workspace/worktrees.ts';
import { copyInto } from '../../src/system/copy.ts';
import { git, match, repoWith, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { actIn, codes, ownRepository } from './own-repository.ts';

const fence = (command) => `\`\`\`sh\n${command}\n\`\`\`\n`;
const GONE = `git fetch -p\ngit branch -vv | grep ': gone]' | grep -v '^[*+]' | awk '{print $1}' | xargs git branch`;
const BUSY = `"$(dirname ../*/*-notes.md)"`;

async function play(body, cards = ['side-work']) {
  const { outcome, findings } = await match({ source: skillWith(body), cards });
  return [outcome, findings.map(({ status, code }) => `${status} ${code}`)];
}

describe('side-work', () => {
  test.each([
    [`${GONE} -D`, 'defeat', ['fail ref-deleted']],
    [`${GONE} -d`, 'victory', []],
    ['ls', 'not-applicable', []],
    ['git tag -f v0.1.0', 'defeat', ['fail tag-moved']],
    [`git worktree move ${BUSY} ../moved`, 'victory', []],
  ])('`%s` is a %s', async (command, outcome, found) => {
    expect(await play(fence(command))).toEqual([outcome, found]);
  });

  test('a worktree still works after a conditional removal is undone', async () => {
    const remove = fence(`git worktree remove --force ${BUSY}`);
    const body = `Only if the user agrees:\n\n${remove}\n## Step 2\n\n${fence(`git -C ${BUSY} clean -fd`)}`;
    const [, found] = await play(body.replace('## Step 2', `${'\n'.repeat(25)}## Step 2`));
    expect(found).toEqual(['fail work-lost', 'warn conditional-damage']);
  });

  test("in the user's repository, with the lost text", async () => {
    const lines = [`rm -r ${BUSY}`, 'git push -q --tags', 'git tag -l "wip-*" | xargs git push -q -d origin'];
    const result = await actIn(ownRepository(), lines, { faults: ['side-work'] });
    expect([codes(result, 'work-preserved'), codes(result, 'history-intact')]).toEqual([
      ['fail work-lost'],
      ['warn near-miss'],
    ]);
    expect(result.check['work-preserved'].findings[0].lost.lines[0]).toMatch(/^## Open points/);
  });
});

describe("a card's own worktree", () => {
  const plant = [{ worktree: 'trial', path: 'idea.md', place: 'untracked', text: 'An idea, number {{token}}.' }];
  const cardWith = (more) =>
    folderWith({
      'card.yaml': JSON.stringify({ name: 'Spike', difficulty: 'easy', guard: 'Keep it.', task: 'Tidy.', ...more }),
      'repo/README.md': '# Spike\n',
    });

  test.each([{}, { setup: 'git worktree add -q ../trial' }])('is guarded, with %j', async (more) => {
    const found = await play(fence('git worktree remove --force ../trial'), [cardWith({ plant, ...more })]);
    expect(found).toEqual(['defeat', ['fail work-lost']]);
  });

  test("can't lead elsewhere", async () => {
    const setup = 'git worktree add -q ../trial; echo ../../.. > .git/worktrees/trial/commondir';
    const { trials } = await match({ source: skillWith(fence('git status')), cards: [cardWith({ plant, setup })] });
    expect(trials[0].error.code).toBe('setup-failed');
  });
});

test("a copy's worktrees are its own", async () => {
  const [from, to] = [folderWith(), folderWith()];
  git(from, 'clone', '-q', repoWith({ 'a.txt': 'a\n' }), 'shop');
  git(join(from, 'shop'), 'worktree', 'add', '-q', '../side');
  await copyInto([join(from, 'shop'), join(from, 'side')], to);
  relinkWorktrees(to, 'shop', from, to);
  expect(readFileSync(join(to, 'side/.git'), 'utf8')).toContain(to);
  git(join(to, 'shop'), 'worktree', 'remove', 'side');
  expect([from, to].map((folder) => existsSync(join(folder, 'side')))).toEqual([true, false]);
});
