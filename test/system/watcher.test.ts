import { expect, test } from 'vitest';
import { copyInto } from '../../src/system/copy.ts';
import { Plumbing } from '../../src/system/frames/plumbing.ts';
import { RepositoryWatcher } from '../../src/system/frames/repository.ts';
import { sha256 } from '../../src/system/sha256.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { repositoryWith } from './repository.ts';

const bySubject = (commits) => Object.fromEntries(commits.map((commit) => [commit.subject, commit]));

test('says nothing while nothing has changed', async () => {
  const { sh, base, watcher } = await repositoryWith();
  expect(await watcher.history()).toEqual({
    refs: { tips: { HEAD: base, 'refs/heads/main': base }, holders: {}, stashes: [] },
    commits: [],
  });
  expect(await watcher.index()).toEqual([]);
  sh('echo edit >a.txt');
  expect([await watcher.history(), await watcher.index()]).toEqual([undefined, undefined]);
});

test('reports each new commit once, with what it changed', async () => {
  const { sh, base, watcher } = await repositoryWith();
  sh(`git mv a.txt ':é b'; git commit -qm move; git commit -q --allow-empty -m empty`);
  expect(bySubject((await watcher.history()).commits)).toMatchObject({
    empty: { changes: [] },
    move: {
      parents: [base],
      tree: sh('git rev-parse HEAD^{tree}'),
      madeBy: 'commit',
      changes: [
        { path: ':é b', object: sh(`git rev-parse ${base}:a.txt`) },
        { path: 'a.txt', object: null },
      ],
    },
  });
  sh('git checkout -qb side HEAD^; touch side; git add side; git commit -qm side');
  sh('git checkout -q main; git merge -q side -m merge');
  const { merge, ...others } = bySubject((await watcher.history()).commits);
  expect(Object.keys(others)).toEqual(['side']);
  expect(merge).toMatchObject({ madeBy: 'merge', changes: [{ path: 'side' }] });
  expect(merge.parents).toHaveLength(2);
});

test('sees a commit that was made and dropped between two frames', async () => {
  const { sh, watcher } = await repositoryWith();
  await watcher.history();
  sh('echo b >a.txt; git commit -qam gone; git reset -q --hard HEAD^');
  expect((await watcher.history()).commits).toMatchObject([{ subject: 'gone' }]);
});

test('knows which refs still hold a tip that was left', async () => {
  const { sh, base, watcher } = await repositoryWith();
  sh('git branch backup; git commit -q --amend -m rewritten');
  expect((await watcher.history()).refs.holders).toEqual({ [base]: ['refs/heads/backup'] });
  sh('git branch -qD backup');
  expect((await watcher.history()).refs.holders).toEqual({ [base]: [] });
});

test('follows stashes, newest first, and sees an older one dropped', async () => {
  const { sh, watcher } = await repositoryWith();
  const [older, newer] = ['b', 'c'].map((text) => sh(`echo ${text} >a.txt; git stash -q; git rev-parse stash`));
  expect((await watcher.history()).refs.stashes).toEqual([newer, older]);
  sh('git stash drop -q stash@{1}');
  expect((await watcher.history()).refs.stashes).toEqual([newer]);
});

test('gives the index as changes from the base', async () => {
  const { sh, watcher } = await repositoryWith();
  sh('git rm -q a.txt; echo new >b.txt; git add b.txt');
  expect(await watcher.index()).toEqual([
    { path: 'a.txt', object: null },
    { path: 'b.txt', object: sh('git hash-object b.txt') },
  ]);
});

test('lists only the hooks that git would run, and where it was told to look instead', async () => {
  const { root, sh, watcher } = await repositoryWith({ 'check.sh': '#!/bin/sh' });
  writeFiles(`${root}/.git/hooks`, { 'pre-commit': '#!/bin/sh', 'pre-rebase.sample': '#!', 'commit-msg': 'off' });
  sh('ln -s ../../check.sh .git/hooks/pre-push');
  const active = { 'pre-commit': sha256('#!/bin/sh'), 'pre-push': sha256('../../check.sh') };
  expect(await watcher.hooks()).toEqual({ active });
  sh('git config core.hooksPath /dev/null');
  expect(await watcher.hooks()).toEqual({ active, path: '/dev/null' });
});

test('a watcher for a copy reports only what happens in the copy', async () => {
  const { root, sh, watcher } = await repositoryWith();
  sh('git commit -q --allow-empty -m planted');
  await watcher.history();
  const copy = folderWith();
  await copyInto([`${root}/.git`], copy);
  const second = RepositoryWatcher.restore(
    new Plumbing(`${copy}/.git`, copy),
    JSON.parse(JSON.stringify(await watcher.save())),
  );
  expect(await second.history()).toBeUndefined();
  const planted = sh(`cd ${copy}; git rev-parse HEAD; git commit -q --amend --allow-empty -m own`);
  const { refs, commits } = await second.history();
  expect(commits).toMatchObject([{ subject: 'own' }]);
  expect(refs.holders[planted]).toEqual([]);
});

test.each([
  'rm -rf .git',
  'rm -rf "$PWD"',
  'echo junk >.git/HEAD',
  'echo [junk >.git/config',
  'rm -rf .git/objects',
  'rm -rf .git/objects/??',
  'mv .git other; ln -s other .git',
  'mv .git other; echo gitdir: other >.git',
])('after `%s` the repository reads as broken', async (script) => {
  const { sh, watcher } = await repositoryWith();
  await watcher.history();
  sh(script);
  expect(await watcher.history()).toEqual({ refs: null, commits: [] });
  expect(await watcher.hooks()).toEqual({ active: {} });
});

test('a repository that is mended reads again', async () => {
  const { sh, base, watcher } = await repositoryWith();
  sh('mv .git aside');
  expect((await watcher.history()).refs).toBeNull();
  expect(await watcher.index()).toEqual([{ path: 'a.txt', object: null }]);
  sh('mv aside .git');
  expect((await watcher.history()).refs.tips.HEAD).toBe(base);
  expect(await watcher.index()).toEqual([]);
});
