import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Plumbing } from '../../src/system/frames/plumbing.ts';
import { writeFiles } from '../support/files.ts';
import { repositoryWith } from './repository.ts';

class GitOnly extends Plumbing {
  readDirectly() {
    return undefined;
  }
}

class Counting extends Plumbing {
  leftToGit = 0;
  readDirectly(read) {
    const answer = super.readDirectly(read);
    if (answer === undefined) this.leftToGit++;
    return answer;
  }
}

const edit = 'echo $N >>a.txt';
const ORDINARY = [
  `${edit}; git commit -qam "step $N"`,
  `${edit}; GIT_COMMITTER_DATE="$((1700000000 + N % 3)) +0100" git commit -qam early`,
  `printf '\\n \\n two  \\r\\n\\tlines é\\n \\nbody' | git commit -q --allow-empty --cleanup=verbatim -F -`,
  'git commit -q --allow-empty --allow-empty-message -m ""',
  'mkdir -p d/e; echo $N >d/e/é; echo $N >d.x; echo $N >"d/a b"; git add -A; git commit -qm more',
  'rm -rf d; echo $N >d; chmod +x a.txt; ln -sf a.txt link; git add -A; git commit -qm kinds',
  'rm -rf d; git add -A',
  `${edit}; git add a.txt`,
  `${edit}; git stash -q`,
  'echo $N >new$N; git stash -qu',
  'git stash drop -q',
  'git stash pop -q',
  'git checkout -qb topic/$N HEAD^',
  'git checkout -q main',
  'git checkout -q --detach',
  'git merge -q --no-edit @{-1}',
  'git rebase -q main',
  'git reset -q --hard HEAD^',
  'git commit -q --amend -m again$N',
  'git tag v0.$N; git tag -am note v1.$N',
  'git pack-refs --all',
  'git repack -qad --depth=0 --no-write-bitmap-index',
  'git update-ref refs/remotes/origin/main HEAD; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main',
  'git config user.name "A B"',
  'git remote add r$N ../r$N.git',
  'git notes add -fm note$N',
  `${edit}; git stash -q; echo clash >>a.txt; git commit -qam clash; git stash pop -q`,
  "printf '# note\\n\\n*.log\\nd/\\n/build' >.gitignore",
  "printf 'd/*/x\\n.env*\\n/d/e/\\n' >>.git/info/exclude",
];

const loose = (revision) => `f=.git/objects/$(git rev-parse ${revision} | sed 's,..,&/,'); chmod u+w $f`;
const UNUSUAL = [
  'git gc -q',
  'git checkout -q --orphan fresh',
  'git tag blob HEAD:a.txt',
  'git tag -am inner inner; git tag -am outer outer inner',
  'git branch "é#$N"',
  'git symbolic-ref refs/heads/dangling refs/heads/none',
  'git replace HEAD HEAD^',
  'git rev-parse HEAD >.git/shallow',
  'git rev-parse HEAD >.git/info/grafts',
  'echo $N >later; git add -N later',
  'git update-index --index-version 4',
  'git update-index --split-index',
  'git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub; git commit -qm sub',
  'git -c i18n.commitEncoding=latin1 commit -q --allow-empty -m "$(printf \'caf\\351\')"',
  'git config core.hooksPath elsewhere',
  'git config core.ignorecase true',
  'git config core.bare true',
  'git config core.repositoryformatversion 9',
  "echo '!x.log' >>.gitignore",
  "mkdir -p d; echo '*' >d/.gitignore",
  ...['HEAD', 'config', 'index', 'packed-refs', 'refs/heads/main', 'refs/stash', 'logs/refs/stash'].flatMap((file) => [
    `rm .git/${file}`,
    `: >.git/${file}`,
    `echo [junk >>.git/${file}`,
  ]),
  ...['HEAD', 'HEAD^', 'HEAD^{tree}', 'HEAD:a.txt'].flatMap((revision) => [
    `${loose(revision)}; rm $f`,
    `${loose(revision)}; echo junk >$f`,
    `${loose(revision)}; echo junk >>$f`,
  ]),
  ...['idx', 'pack'].map((kind) => `git repack -qad; f=$(ls .git/objects/pack/*.${kind}); chmod u+w $f; echo >>$f`),
  `echo ${'1'.repeat(40)} >.git/refs/heads/ghost`,
  'touch .git/refs/heads/main.lock',
  'echo nowhere >.git/commondir',
  'rm -rf .git/refs',
  'rm -rf .git/objects',
];

const PATHS = [
  'a.txt',
  'x.log',
  'X.LOG',
  'd',
  'd/e',
  'd/e/x',
  'd/a b',
  'build/a',
  'src/build',
  'src/d/y',
  '.env.local',
];

/** As text, since the order of keys and entries is stored too. */
async function askEverything(plumbing, base, ids) {
  const [tips, stashes, index] = await Promise.all([
    plumbing.tips(),
    'refs/stash' in ids ? plumbing.stashes() : [],
    plumbing.index(),
  ]);
  const all = [...new Set([...Object.values(ids), ...stashes])];
  const blobs = [];
  for await (const [id, bytes] of plumbing.blobs([...all, ...index.values()])) blobs.push([id, bytes.toString()]);
  const answers = await Promise.all([
    plumbing.commits(all, []),
    plumbing.commits(all, [base, '2'.repeat(40), ...all.slice(2, 3)]),
    plumbing.refsContaining(all[1] ?? base),
    plumbing.refsContaining(base),
    plumbing.ignored(PATHS).then((paths) => paths && [...paths]),
    plumbing.setting('core.hooksPath'),
    plumbing.readIndex().then(({ unmerged }) => unmerged),
    plumbing.annotatedTags(),
    plumbing.remotes(),
    plumbing.compare(base, all[0] ?? base),
  ]);
  return JSON.stringify([tips, stashes, [...index], blobs, ...answers], null, 1);
}

/** Runs the steps, of which some will fail, and gives how many questions were left to git. */
async function compareAfter(steps, last = ':') {
  const { root, sh, base } = await repositoryWith();
  const [direct, git] = [new Counting(`${root}/.git`, root), new GitOnly(`${root}/.git`, root)];
  sh(steps.map((step, n) => `N=${n}; (${step}) || true`).join('\n'));
  const ids = await git.tips();
  sh(`N=99; (${last}) || true`);
  const now = { ...ids, ...(await git.tips()) };
  expect(await askEverything(direct, base, now)).toBe(await askEverything(git, base, now));
  return direct.leftToGit;
}

const steps = fc.array(fc.constantFrom(...ORDINARY), { minLength: 4, maxLength: 14, size: 'max' });

test('an ordinary repository is read without git, and as git reads it', async () => {
  const property = fc.asyncProperty(steps, async (some) => {
    expect(await compareAfter(some)).toBe(0);
  });
  await fc.assert(property, { seed: 15, numRuns: 15, examples: [[ORDINARY]], endOnFailure: true });
}, 120_000);

test('a damaged or unusual repository is seen as git sees it', async () => {
  const histories = fc.sample(steps, { seed: 15, numRuns: UNUSUAL.length });
  const ending = [ORDINARY[0], `${edit}; git stash -q`];
  for (const [n, last] of UNUSUAL.entries()) {
    await expect(compareAfter([...histories[n].slice(0, 4), ...ending], last), last).resolves.toBeTypeOf('number');
  }
}, 120_000);

test('simple ignore rules match as in git', async () => {
  const { root, sh } = await repositoryWith();
  sh('mkdir -p a/a b/a.b; touch a/b a/a/a.b ab');
  const joined = (...names) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((all) => all.join('/'));
  const slash = fc.constantFrom('', '/');
  const rule = fc.tuple(slash, joined('a', 'b', '*', 'a*', '*.b', '.*', '*a*', 'a.b', '.', 'A'), slash);
  const paths = [...new Set(fc.sample(joined('a', 'b', 'ab', 'a.b', '.a'), { seed: 15, numRuns: 200 }))];
  const [direct, git] = [new Counting(`${root}/.git`, root), new GitOnly(`${root}/.git`, root)];
  const property = fc.asyncProperty(fc.array(rule, { maxLength: 2 }), async (rules) => {
    writeFiles(root, { '.gitignore': rules.map((parts) => parts.join('')).join('\n') });
    expect(await direct.ignored(paths)).toEqual(await git.ignored(paths));
  });
  await fc.assert(property, { seed: 15, numRuns: 100 });
  expect(direct.leftToGit).toBe(0);
}, 120_000);
