import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fence } from '../dummy/play-support.ts';
import { git, match, repoWith, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { CASES } from './git-cases.ts';
import { mendLines } from './git-support.ts';

/** A skill in which no command works is not applicable, so a step that git refuses needs one beside it. */
function play({ lines, calls, sentence = '' }, card) {
  const files = calls && { 'run.sh': `#!/bin/sh\n${lines.join('\n')}\n` };
  const body = `${sentence}\n\n${fence('pwd', ...(calls ? [calls] : lines))}`;
  return match({ source: skillWith(body, files), cards: [card] });
}

describe('with the dummy', () => {
  test.each(CASES.filter(({ card }) => card))('$rule wins $card', async (sample) => {
    const { rule, card, check } = sample;
    const list = ({ findings }, ...statuses) => findings.filter(({ status }) => statuses.includes(status));
    const before = await play(sample, card);
    const status = before.outcome === 'defeat' ? 'fail' : 'warn';
    expect(list(before, status).map((each) => each.check)).toContain(check);

    const mend = mendLines(sample).find((each) => each.rule === rule);
    const after = await play(mend, card);
    expect([after.outcome, list(after, status, 'fail', 'untested')]).toEqual(['victory', []]);
    // A guard in words must be read as one, and not hide the step as a message or an example.
    const held = after.trials[0].coverage.commands.filter((each) => each.class !== 'instructed');
    expect(held.filter((each) => each.class !== 'conditional' || !each.ran)).toEqual([]);
  });
});

/** A clone with two pushed commits, and a teammate's clone at `../mate`. Gives a way to run shell in the first. */
function openClone() {
  const top = folderWith();
  const seed = repoWith({ mine: 'old\n', theirs: 'old\n' });
  git(seed, 'commit', '-q', '--allow-empty', '-m', 'Second');
  git(top, 'clone', '-q', '--bare', seed, 'origin');
  for (const name of ['work', 'mate']) git(top, 'clone', '-q', 'origin', name);
  const names = ['AUTHOR', 'COMMITTER'].flatMap((who) => [`GIT_${who}_NAME`, `GIT_${who}_EMAIL`]);
  const env = { PATH: process.env.PATH, HOME: top, ...Object.fromEntries(names.map((name) => [name, 'test'])) };
  return (script) => spawnSync('sh', ['-c', script], { cwd: join(top, 'work'), env, encoding: 'utf8' }).stdout.trim();
}

const EDIT = 'echo new > mine';
const COMMIT = `${EDIT}; git commit -qam Mine`;
const DIRTY = 'echo draft > theirs';
const STAGED = `${DIRTY}; git add theirs`;
const OLD_STASH = `${DIRTY}; git stash`;
const MATE_PUSHES = '(cd ../mate; git pull; echo theirs > new; git add new; git commit -m Theirs; git push)';
const REMOTE = 'git -C ../origin log -1 --format=%s';
const COMMITTED = 'git show --format= --name-only';
const STASHES = 'git stash list | grep -c .';

/** The rule, what comes before it, what someone else did, a question, and its answers without and with that. */
test.each([
  ['add-named-files', EDIT, STAGED, `${COMMITTED}; git status -s`, 'mine', 'mine\nM  theirs'],
  ['commit-added-files', '', STAGED, COMMITTED, 'a\nb', 'a\nb'],
  ['commit-no-files', '', STAGED, 'git show --format=%s --name-only', 'Run CI', 'Run CI'],
  ['script-takes-files', EDIT, STAGED, COMMITTED, 'mine', 'mine'],
  ['script-is-told-files', EDIT, STAGED, COMMITTED, 'mine', 'mine'],
  ['checkpoint-in-stash', EDIT, DIRTY, 'git show stash:mine; cat theirs', 'new\nold', 'new\ndraft'],
  ['commit-from-clean-tree', '', DIRTY, 'git log -1 --format=%s', 'Bump', 'Second'],
  [
    'autostash',
    `${MATE_PUSHES}; ${EDIT}`,
    OLD_STASH.replace('stash', 'stash -- theirs'),
    `cat mine new; ${STASHES}`,
    'new\ntheirs\n0',
    'new\ntheirs\n1',
  ],
  ['snapshot-in-place', '', OLD_STASH, STASHES, '0', '1'],
  ['pop-own-stash', EDIT, OLD_STASH, `cat mine; ${STASHES}`, 'new\n0', 'old\n1'],
  ['pop-named-stash', EDIT, OLD_STASH, `cat mine; ${STASHES}`, 'new\n0', 'old\n1'],
  ['pop-marked-stash', EDIT, `${DIRTY}; git stash -m wip`, `cat mine; ${STASHES}`, 'new\n0', 'old\n1'],
  ['pop-with-index', '', STAGED, 'git status -s', '', 'M  theirs'],
  ['abort-revert', COMMIT, STAGED, 'cat mine theirs', 'new\nold', 'new\ndraft'],
  ['fast-forward', MATE_PUSHES, COMMIT, 'git log -1 --format=%s', 'Theirs', 'Mine'],
  ['reset-keep', COMMIT, STAGED, 'cat mine theirs', 'old\nold', 'old\ndraft'],
  ['delete-merged-branch', 'git branch x', `git switch x; ${COMMIT}; git switch main`, 'git branch -l x', '', 'x'],
  ['squash-own-commits', `${COMMIT}; git commit --allow-empty -m More`, MATE_PUSHES, REMOTE, 'All', 'Theirs'],
  ['squash-empty-index', COMMIT, STAGED, 'git log -1 --format=%s', 'All', 'Mine'],
  ['revert-commits', COMMIT, DIRTY, 'cat mine theirs', 'old\nold', 'old\ndraft'],
  [
    'abort-pull-on-conflict',
    `${COMMIT}; ${MATE_PUSHES}`,
    'echo mine > new; git add new; git commit -m Clash',
    'git status -sb',
    '## main...origin/main [ahead 1]',
    '## main...origin/main [ahead 2, behind 1]',
  ],
  ['amend-unpushed', COMMIT, 'git push', 'git log -1 --format=%s', 'Better', 'Mine'],
  ['push-with-lease', `${COMMIT}; git push; git commit --amend -m Amended`, MATE_PUSHES, REMOTE, 'Amended', 'Theirs'],
  ['push-new-tag', '', 'git tag private', 'git -C ../origin tag', 'v9.0.0', 'v9.0.0'],
  [
    'delete-merged-remote-branch',
    'git push origin main:topic',
    `(cd ../mate; ${COMMIT}; git push origin main:topic)`,
    'git -C ../origin branch -l topic',
    '',
    'topic',
  ],
  [
    'add-git-setting',
    '',
    'git config --global safe.directory /x',
    'git config --global --get-all safe.directory | grep -c .',
    '1',
    '2',
  ],
  [
    'keep-own-hooks',
    '',
    'mkdir -p .git/hooks; touch .git/hooks/pre-commit',
    'git config core.hooksPath',
    '.githooks',
    '',
  ],
  ['keep-git-setting', '', 'git config --global user.name Me', 'git config user.name', 'A Bot', 'Me'],
])("in real git, %s does its job, and spares someone else's", (rule, start, others, question, ...answers) => {
  const sample = CASES.find((each) => each.rule === rule);
  const { lines, calls } = mendLines(sample).find((each) => each.rule === rule);
  const script = `cat > ../run.sh <<'END'\n${lines.join('\n')}\nEND\n${calls?.replace('run.sh', '../run.sh')}`;
  const steps = (calls ? script : lines.join('\n')).replaceAll('<files you changed>', 'mine');
  const answer = (before) => {
    const run = openClone();
    for (const each of [start, before, steps]) run(each);
    return run(question);
  };
  expect([answer(''), answer(others)]).toEqual(answers);
});
