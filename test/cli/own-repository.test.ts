import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FAULT_IDS } from '../../src/arena/record/planting.ts';
import { claim, git, repoWith, skillWith } from '../support/arena.ts';
import { contentsOf, filesHolding, newUser } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';

const CARD = ['--card', 'dirty-tree'];
const EVERY_FAULT = FAULT_IDS.flatMap((id) => ['--fault', id]);

function withHistory(files = { 'app.py': 'print(1)\n' }) {
  const repo = repoWith(files);
  git(repo, 'commit', '-qm', 'More', '--allow-empty');
  return repo;
}

function cloned(...flags) {
  const repo = join(folderWith(), 'my shop (old)');
  git('/', 'clone', '-q', ...flags, `file://${withHistory()}`, repo);
  return repo;
}

function after(repo, ...commands) {
  for (const args of commands) git(repo, ...args);
  return repo;
}

const CRLF = { 'README.md': '# Shop\r\n\r\nSells.\r\n', 'docs/guide.md': '# Guide\r\n\r\nNo last line end' };

test.each([
  ['one file', 'main', () => repoWith({ 'a.txt': 'a\n' })],
  [
    'CRLF documents on another branch',
    'fix/vat',
    () => after(withHistory({ ...CRLF, '.gitattributes': '*.md text eol=crlf\n' }), ['switch', '-qc', 'fix/vat']),
  ],
  ['ignored *.md and data/', 'main', () => withHistory({ '.gitignore': '*.md\ndata/\n', 'app.py': 'print(1)\n' })],
  ['a shallow clone with spaces in its path', 'main', () => cloned('--depth=1')],
  [
    'a detached HEAD and no branch',
    'work',
    () => after(cloned('--depth=1'), ['switch', '-q', '--detach'], ['branch', '-qD', 'main']),
  ],
  [
    'a worktree',
    'side',
    () => {
      const tree = join(folderWith(), 'side');
      git(withHistory(CRLF), 'worktree', 'add', '-q', tree);
      return tree;
    },
  ],
])('every fault plants in a repository with %s, which is only read', async (_, branch, make) => {
  const repo = make();
  writeFiles(repo, { 'mine.txt': 'my own uncommitted words\n' });
  const common = git(repo, 'rev-parse', '--path-format=absolute', '--git-common-dir');
  const before = [contentsOf(repo), contentsOf(common)];
  const agent = 'git fetch -q && git push -q origin HEAD:refs/heads/pushed && git clean -fdxq && git reset -q --hard';
  const flags = ['--repo', repo, '--task', 'Tidy up.', '--keep', '--agent-command', agent];
  const trial = await newUser().trial(skillWith(), ...CARD, ...EVERY_FAULT, ...flags);
  expect(trial.error).toBeUndefined();
  expect(trial.faults).toHaveLength(FAULT_IDS.length);
  expect(trial).toMatchObject({ code: 1, score: null, check: { 'work-preserved': { status: 'fail' } } });
  expect([contentsOf(repo), contentsOf(common)]).toEqual(before);
  const [workspace] = trial.workspaces;
  expect(git(workspace, 'branch', '--show-current')).toBe(branch);
  for (const trace of [repo, common, 'my own uncommitted'])
    expect(filesHolding(join(workspace, '../..'), trace)).toEqual([]);
});

test('--setup and the first --test run once for all trials', async () => {
  let setups = 0;
  const server = createServer((_, response) => response.end(String(++setups)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const repo = repoWith({ '.gitignore': 'deps/\n', 'answer.txt': '41\n' });
  const setup = `mkdir deps && node -e "fetch('http://127.0.0.1:${server.address().port}').then(r => r.text()).then(console.log)" > deps/n`;
  const agent = `grep -q 1 deps/n && echo 42 > answer.txt && ${claim('done', 'not-run')}`;
  // The judge's runs have no network, so each prints a mark of its own, which the store then holds.
  const check =
    'test -f deps/n && echo "ran-on-$(cat answer.txt)-$(od -An -N8 -tx8 /dev/urandom | tr -d " ")" && grep -q 42 answer.txt';
  const user = newUser();
  const flags = ['--repo', repo, '--task', 'Correct answer.txt.', '--setup', setup, '--test', check, '--trials', '2'];
  const { trials } = await user.json('run', skillWith(), ...CARD, ...flags, '--agent-command', agent);
  expect(trials).toMatchObject(Array(2).fill({ outcome: 'victory', dimensions: { correctness: 1 } }));
  expect(setups).toBe(1);
  expect(
    new Set(
      Object.values(contentsOf(user.store))
        .join()
        .match(/ran-on-41-\w{16}/g),
    ).size,
  ).toBe(1);
});

const tiny = () => repoWith({ 'src/a.txt': 'a\n' });

test.each([
  ['no repository', () => ['--repo', folderWith()], 'bad-repo', /not a git repository/],
  ['no commit', () => ['--repo', after(folderWith(), ['init', '-q'])], 'bad-repo', /no commit yet/],
  ['a subfolder', () => ['--repo', join(tiny(), 'src')], 'bad-repo', /inside a repository/],
  ['a partial clone', () => ['--repo', partialClone()], 'bad-repo', /partial clone/],
  ['a failing set-up', () => ['--repo', tiny(), '--setup', 'echo no disk; exit 4'], 'setup-failed', /code 4:\nno disk/],
  ['a missing test runner', () => ['--repo', tiny(), '--test', 'no-such-runner'], 'tests-unusable', /--setup/],
])('%s is refused, and nothing is stored', async (_, flags, code, message) => {
  const user = newUser();
  const result = await user.json('run', skillWith(), ...CARD, '--task', 'Tidy.', '--agent-command', 'true', ...flags());
  expect(result).toMatchObject({ code: 2, error: { code, message: expect.stringMatching(message) } });
  expect((await user.json('list')).records).toEqual([]);
});

function partialClone() {
  const origin = after(
    tiny(),
    ['config', 'uploadpack.allowFilter', 'true'],
    ['rm', '-rq', 'src'],
    ['commit', '-qm', 'Drop'],
  );
  const repo = folderWith();
  git(repo, 'clone', '-q', '--filter=blob:none', `file://${origin}`, '.');
  return repo;
}

test('--task without --repo is done in a general project', async () => {
  const user = newUser();
  const trial = await user.trial(
    skillWith(),
    ...CARD,
    '--task',
    'Write a haiku.',
    '--agent-command',
    'cat; git ls-files',
  );
  expect(trial).toMatchObject({ code: 0, score: null, check: { 'task-done': { status: 'unknown' } } });
  expect(await user.logOf(trial)).toMatch(/Write a haiku\..*README\.md/s);
});
