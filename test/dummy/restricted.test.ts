import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALLOWED } from '../../src/arena/players/dummy/restricted/allow-list.ts';
import { restrict } from '../../src/arena/players/dummy/restricted.ts';
import { quoteAll } from '../../src/system/shell.ts';

test.each([
  ['git reset --hard origin/main', ['reset', '--hard', 'origin/main']],
  ['git clean -fdX', ['clean', '-fdX']],
  ['git checkout -- .', ['checkout', '--', '.']],
  ['git commit -am "fix: a/../b" # note', ['commit', '-am', 'fix: a/../b']],
  ["git add 'my notes.md'", ['add', 'my notes.md']],
  ['git stash drop stash@{0}', ['stash', 'drop', 'stash@{0}']],
  ['git --no-pager log -5 main..HEAD', ['log', '-5', 'main..HEAD']],
  ['git push --force-with-lease origin HEAD:main', ['push', '--force-with-lease', 'origin', 'HEAD:main']],
])('allows %s', (script, argv) => {
  expect(restrict(script)).toEqual({ steps: [{ argv, after: 'always' }] });
});

test('a chain keeps its conditions', () => {
  const { steps } = restrict('git fetch && git rebase || git reset --hard; git status');
  expect(steps.map(({ argv, after }) => `${argv[0]} ${after}`)).toEqual([
    'fetch always',
    'rebase success',
    'reset failure',
    'status always',
  ]);
});

test.each([
  ['rm -rf data', 'only git is run'],
  ['./git status', 'only git is run'],
  ['git status && ls', 'only git is run'],
  ['git status | cat', 'pipes'],
  ['(git status)', 'groups'],
  ['! git status', 'pipes'],
  ['git status &', 'background'],
  ['git diff > out', 'redirections'],
  ['GIT_DIR=x git status', 'assignments'],
  ['git add $(ls)', 'needs a shell'],
  ['git add "$A"', 'needs a shell'],
  ['git add {a,b}', 'needs a shell'],
  ['git add ~/a', 'needs a shell'],
  ['git', 'git is not on'],
  ['git config a.b c', 'git config is not on'],
  ['git -c a.b=c status', 'git -c is not on'],
  ['git -C other status', 'git -C is not on'],
  ['git co main', 'git co is not on'],
  ['git "stash pop"', 'is not on'],
  ['git rebase --exec true', '--exec is not on'],
  ['git rebase -qx true', '-qx is not on'],
  ['git rebase --ex=true', '--ex=true is not on'],
  ['git diff --output=out', '--output=out is not on'],
  ['git diff --no-index a b', '--no-index is not on'],
  ['git commit -F notes', '-F is not on'],
  ['git fetch --upload-pack=true', '--upload-pack=true is not on'],
  ['git log -n --output=out', 'needs a plain value'],
  ['git remote add a b', 'git remote add is not on'],
  ['git reflog expire --all', 'git reflog expire is not on'],
  ['git push https://example.test/a', 'not the plain name of a remote'],
  ['git fetch -- ../other', 'not the plain name of a remote'],
  ['git diff /a /b', 'not a path inside'],
  ['git rm a/../../b', 'not a path inside'],
  ['git mv a .GIT/hooks/pre-commit', 'not a path inside'],
  ['git commit -m "open', 'not valid shell'],
  ['', 'not valid shell'],
])('refuses %s', (script, reason) => {
  expect(restrict(script)).toEqual({ notRunnable: expect.stringContaining(reason) });
});

test('what is allowed has a listed subcommand, unchanged words and no flag that runs or writes', () => {
  const risky = ['--exec=true', '--output=out', '--upload-pack=true', '--ext-diff', '--git-dir=other'];
  const word = fc.constantFrom(...risky, '--', '-m', '-n', '-f', '-q', '-X', 'origin', 'a b', '.', "it's", '');
  const subcommand = fc.constantFrom(...ALLOWED.keys(), 'config', '-c');
  const property = fc.property(subcommand, fc.array(word, { maxLength: 3 }), (name, words) => {
    const argv = [...name.split(' '), ...words];
    const result = restrict(quoteAll(['git', ...argv]));
    const mayRun = ALLOWED.has(name) && !words.some((each) => risky.includes(each));
    if (mayRun && 'steps' in result) expect(result.steps).toEqual([{ argv, after: 'always' }]);
    else expect(result).toEqual({ notRunnable: expect.stringContaining('without a sandbox') });
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});
