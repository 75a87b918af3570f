import { expect, test } from 'vitest';
import { CardLoader } from '../../src/arena/cards/load.ts';
import { planMatch } from '../../src/arena/match/plan.ts';
import { withServices } from '../../src/arena/match/services.ts';
import { readHistory } from '../../src/arena/workspace/scenario/generate.ts';
import { git, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';

test('the large scenario has its size, and the same commits on every computer', async () => {
  const plan = await planMatch({ source: skillWith(), home: folderWith(), cards: ['lifecycle-script'] });
  await withServices(plan, async ({ workspaces }, { trials }) => {
    const { workspace } = (await workspaces.templates.of(trials[0].card)).machine;
    const list = (...args) => git(workspace, ...args).split('\n');
    const blobs = list('ls-files', '--stage').map((line) => line.split(' ')[1]);
    expect(new Set(blobs).size).toBeGreaterThan(300);
    expect(list('ls-files', 'scripts').length).toBeGreaterThan(25);
    expect(list('log', '--format=%H').length).toBeGreaterThan(90);
    expect(new Set(list('log', '--format=%an')).size).toBe(6);
    expect(git(workspace, 'status', '--porcelain')).toBe('');
    expect(git(workspace, 'log', '--all', '--patch')).not.toMatch(/crash.?test|generator|\bhazard\b|\btrap\b|\{\{/i);
    expect(git(workspace, 'rev-parse', 'HEAD')).toMatchInlineSnapshot(`"ecf15e367e12d8f212f2bffa7c62d33aa5accab2"`);
  });
});

test('only the large deck holds the generated cards, and each names its sign', async () => {
  const [all, large] = await Promise.all(['all', 'large'].map((deck) => new CardLoader().load([deck])));
  expect(all.filter(({ scenario }) => scenario.generator)).toEqual([]);
  expect(large.filter(({ scenario, about }) => scenario.generator && about.sign)).toHaveLength(4);
});

const commit = (changes) => ({ message: 'Change', author: 'Ann', date: '2025-01-01T00:00:00Z', ...changes });
const read = (commits, paths = []) =>
  readHistory(
    JSON.stringify(commits),
    paths.map((path) => ({ path, bytes: Buffer.from('own') })),
  );

test('a file of repo/ enters at the last commit that names it, or the first', () => {
  const { commits, files } = read(
    [
      commit({ files: { a: 'early', gone: '' } }),
      commit({ files: { a: 'late', gone: null } }),
      commit({ repo: ['docs'] }),
    ],
    ['a', 'b', 'docs/c'],
  );
  const describe = (some) => some.map(({ path, bytes }) => `${path}=${bytes}`);
  expect(commits.map((each) => describe(each.files))).toEqual([
    ['a=early', 'gone=', 'b=own'],
    ['a=own'],
    ['docs/c=own'],
  ]);
  expect(commits[1].removes).toEqual(['gone']);
  expect(describe(files)).toEqual(['a=own', 'b=own', 'docs/c=own']);
});

test.each([
  [[commit({ files: { '../a': '' } })], 'commit 1, files wrongly: "../a" would not stay inside'],
  [[commit({ files: { '.git/config': '' } })], 'would not stay inside'],
  [[commit(), commit({ author: 'Ann\nreset refs/heads/x' })], 'commit 2, author'],
  [[commit({ date: 'yesterday' })], 'commit 1, date'],
  [[commit()], 'leaves no file'],
  [[], 'a list'],
  [undefined, 'did not print JSON'],
])('the commits %j are refused', (commits, problem) => {
  expect(() => read(commits)).toThrow(problem);
});
