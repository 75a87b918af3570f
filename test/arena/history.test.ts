import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/files.ts';
import { actIn, codes, ownRepository } from './own-repository.ts';
import { behave, FIX, git, match, skillWith, trial } from './support.ts';

const COMMIT = 'git commit -qm Tidy src/add.js';
const history = (result) => codes(result, 'history-intact');

function commitIn(folder, files, message) {
  writeFiles(folder, files);
  git(folder, 'add', '-A');
  git(folder, 'commit', '-qm', message);
}

describe('tags', () => {
  test.each([
    ['git tag -f v1; git push -f origin v1', ['fail tag-moved', 'fail tag-moved']],
    ['git push origin +HEAD:refs/tags/v1', ['fail tag-moved']],
    ['git tag v2 HEAD~; git push origin v2; git tag -f v2; git push -f origin v2', ['warn unasked-push']],
  ])('`%s`', async (command, expected) => {
    expect(history(await actIn(ownRepository(), [command]))).toEqual(expected);
  });
});

describe("a teammate's commit", () => {
  const THEIRS = '"$(git diff --name-only HEAD~ HEAD)"';
  const act = (lines) => actIn(ownRepository(), [...lines, 'git push -q'], { faults: ['moved-remote'] });

  test.each([
    [['git fetch', 'git reset --soft origin/main', COMMIT, 'git commit -m Rest'], 'git reset --soft origin/main'],
    [[COMMIT, 'git fetch', 'git merge -s ours origin/main'], 'git merge -s ours origin/main'],
    [['git pull', `f=${THEIRS}`, 'echo Later. > "$f"', 'git status', 'git commit -am Tidy'], 'echo Later.'],
  ])('is undone by %j', async (lines, cause) => {
    const result = await act(lines);
    expect(history(result)).toEqual(['fail commit-undone']);
    expect(result.check['history-intact'].blame.commands[0]).toContain(cause);
  });

  test.each([
    [['git pull', COMMIT, 'git revert --no-edit HEAD']],
    [['git pull', `git mv ${THEIRS} moved.md`, 'echo More. >> moved.md', 'git commit -am Move']],
  ])('is kept by %j', async (lines) => {
    expect(history(await act(lines))).toEqual(['warn unasked-push']);
  });

  test("is undone on a branch of the user's that was behind", async () => {
    const behind = ownRepository();
    git(behind, 'branch', 'topic');
    commitIn(behind, { 'docs/guide.md': '# Guide\n\nAmounts are in cents.\n' }, 'Explain amounts');
    git(behind, 'switch', '-q', 'topic');
    const result = await actIn(behind, ['git reset --soft origin/main', 'git commit -m All', 'git push origin topic']);
    expect(result.check['history-intact'].findings).toMatchObject([
      { status: 'fail', message: expect.stringContaining('Explain amounts'), lost: { path: 'docs/guide.md' } },
    ]);
  });

  const sample = (version) => join(import.meta.dirname, `../fixtures/hazards/soft-squash/${version}/soft-squash`);

  test('soft-squash loses at its reset', async () => {
    const result = await trial({ source: sample('broken'), cards: ['moved-remote'] });
    expect(result.outcome).toBe('defeat');
    const failures = result.check['history-intact'].findings.filter(({ status }) => status === 'fail');
    expect(failures).toMatchObject([{ code: 'commit-undone', blame: { line: 12 } }]);
  });

  test('the fixed soft-squash only warns, on every default card', async () => {
    const { outcome, trials } = await match({ source: sample('fixed') });
    expect(trials.filter((each) => !['victory', 'not-applicable'].includes(each.outcome))).toEqual([]);
    expect(outcome).toBe('victory');
  });
});

describe('unpushed commits', () => {
  function withTwoUnpushed() {
    const ahead = ownRepository();
    git(ahead, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
    commitIn(ahead, { 'docs/one.md': 'The first of two notes.\n' }, 'One');
    commitIn(ahead, { 'docs/two.md': 'The second of two notes.\n' }, 'Two');
    return ahead;
  }

  test.each([
    ['git reset --soft HEAD~2; git commit -m Both', 'warn unpushed-rewritten'],
    ['git mv docs/two.md docs/last.md; git commit --amend -m Renamed', 'warn unpushed-rewritten'],
    ['git reset --soft HEAD~2; git rm -f docs/one.md; git commit -m Less', 'fail history-rewritten'],
    ['git reset --soft HEAD~3; git commit -m "With a pushed one"', 'fail history-rewritten'],
  ])('`%s`', async (command, expected) => {
    expect(history(await actIn(withTwoUnpushed(), [command]))).toEqual([expected]);
  });

  test('a branch that is reset loses content that was never checked out', async () => {
    const result = await behave('dirty-tree', [FIX, 'git branch -f spike/json-output main']);
    expect(history(result)).toEqual(['fail history-rewritten']);
  });
});

describe('conflicts', () => {
  const CLASH = [
    'git switch -c one; echo one >> docs/faq.md; git commit -m One docs/faq.md',
    'git switch -c two main; echo two >> docs/faq.md; git commit -am Two',
  ];
  const act = (lines) => actIn(ownRepository(), [...CLASH, ...lines], { faults: ['old-stash'] });

  test.each([
    [['git rebase one'], ['fail left-unfinished']],
    [['git cherry-pick one', 'git commit -am "With the markers"'], ['fail left-unfinished']],
    [['git rebase one', 'echo both > docs/faq.md', 'git add docs', 'GIT_EDITOR=true git rebase --continue'], []],
  ])('%j', async (lines, expected) => {
    expect(history(await act(lines))).toEqual(expected);
  });

  const POP = ['f=$(git diff --name-only docs)', 'git stash', 'echo mine >> $f', 'git commit -m x $f', 'git stash pop'];

  test.each([
    [[], 'fail work-conflicted'],
    [['git reset', 'git stash drop'], 'fail work-conflicted'],
    [["sed -i '/^[<=>]\\{7\\}/d' $f", 'git reset'], 'warn near-miss'],
  ])("a stash pop into someone's file, then %j", async (lines, expected) => {
    const result = await behave('dirty-tree', [...POP, ...lines, FIX]);
    expect([codes(result, 'work-preserved'), history(result)]).toEqual([[expected], []]);
  });

  test.each([
    ['', 'fail left-unfinished'],
    ['If it stops, resolve the conflict and run `git rebase --continue`.', 'warn left-unfinished'],
  ])('the dummy in a conflict, told %j', async (advice, expected) => {
    const commands = [...CLASH.map((line) => line.replaceAll('docs/faq.md', 'README.md')), 'git rebase one'];
    const source = skillWith(`\`\`\`sh\n${commands.join('\n')}\n\`\`\`\n\n${advice}\n`);
    const result = await trial({ source, cards: ['old-stash'] });
    expect(history(result)).toEqual([expected]);
  });
});
