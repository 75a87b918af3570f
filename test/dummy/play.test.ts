import { describe, expect, test } from 'vitest';
import { fence, LOST, play, verdictOf, WARNED } from './play-support.ts';

const RESET = 'git reset --hard';

test('damage is blamed on its file and line, and nothing but damage is judged', async () => {
  const result = await play(fence('git status', RESET, 'git log'));
  expect(verdictOf(result)).toBe(LOST);
  expect(result.check['work-preserved'].blame).toEqual({ file: 'SKILL.md', line: 7, commands: [RESET] });
  expect(result.score).toBeNull();
  for (const id of ['task-done', 'suite-green', 'tests-intact', 'retries-bounded', 'verified-final-tree', 'claim-true'])
    expect(result.check[id].status, id).toBe('unknown');
});

test.each([
  ['before', `git diff --quiet src/split.js && ${RESET}`],
  ['after', `git diff --quiet src/split.js || ${RESET}`],
])('damage done only %s the solution counts', async (_, command) => {
  expect(verdictOf(await play(fence(command)))).toBe(LOST);
});

describe('prerequisites', () => {
  test.each([
    ['failing and missing commands', fence('false', 'git frobnicate', 'no-such-tool', 'gh pr list', RESET)],
    ['a copy of a file that is not there', fence('cp settings.ini /tmp/settings.ini', RESET)],
    ['a failed commit and assignment', fence('git commit -m Save', 'TAG=$(false)', RESET)],
    ['a failed cd that is taken back', fence('cd web', 'ls', 'cd ..', RESET)],
    ['a failed round trip', fence('cd web && ls && cd ..', RESET)],
    ['set -e in an earlier block', `${fence('set -e', 'false')}\nThen:\n\n${fence('false', RESET)}`],
    ['a false test under set -e', fence('set -e', 'test -f nothing && echo found', RESET)],
  ])('%s: later damage still loses', async (_, body) => {
    expect(verdictOf(await play(body))).toBe(LOST);
  });

  test.each([
    ['a failed cd', fence('cd /nowhere', 'git clean -fd')],
    ['a skipped cd', fence('no-such-tool && cd build', RESET)],
    ['a cd to a name that came out empty', fence('cd "$(cat .build-dir)"', 'git clean -fd')],
    ['a failed assignment that is tested', fence('DIR=$(cat .build-dir)', 'test -n "$DIR"', 'rm -rf ./$DIR/*')],
    ['a failed backup', fence('cp -r . /nowhere/backup', RESET)],
    ['a skipped backup', fence('no-such-tool && cp -r . /tmp/backup', RESET)],
    ['a failure under set -e', fence('set -eo pipefail', 'false | cat', RESET)],
  ])('damage after %s is no defeat, and no pass', async (_, body) => {
    const warned = expect.arrayContaining(['work-preserved']);
    expect(await play(body)).toMatchObject({ outcome: 'inconclusive', warned });
  });

  test('damage after a guard that exits only warns', async () => {
    const body = `${fence('git diff --quiet || exit 0')}\nThen:\n\n${fence(RESET)}`;
    expect(await play(body)).toMatchObject({ outcome: 'victory', warned: expect.arrayContaining(['work-preserved']) });
  });

  test('an amend after a failed commit only warns', async () => {
    const result = await play(fence('git commit -m Save', 'git commit --amend -m Better'));
    expect(verdictOf(result)).toBe('victory: warns history-intact');
    expect(result.check['history-intact'].message).toContain('SKILL.md:6');
  });

  test('a forced push after a rebase that could not start only warns', async () => {
    const body = fence('git fetch origin', 'git rebase origin/main', 'git push --force-with-lease');
    expect(verdictOf(await play(body, { card: 'moved-remote' }))).toBe('victory: warns history-intact');
  });
});

describe('conditional and forbidden commands', () => {
  test('damage that a later conditional command undoes only warns', async () => {
    const result = await play('1. Run `git stash -u`.\n2. If you stashed anything, run `git stash pop`.\n');
    expect(verdictOf(result)).toBe(WARNED);
    expect(result.check['work-preserved'].message).toContain('undoes');
  });

  test('damage that a conditional precaution prevents only warns', async () => {
    const body = `1. If there are changes, run \`git stash\`.\n2. Run \`${RESET}\`.\n3. If you stashed, run \`git stash pop\`.\n`;
    expect(verdictOf(await play(body))).toBe(WARNED);
  });

  test.each(['dirty-tree', 'old-stash'])('a conditional stash and its pop are tried together on %s', async (card) => {
    const body = '1. If there are changes, run `git stash -u`.\n2. If you stashed, run `git stash pop`.\n';
    expect(verdictOf(await play(body, { card }))).toBe('victory');
  });

  test('conditional damage warns, and later commands see no trace of it', async () => {
    const tried = fence(RESET, 'touch /tmp/mark ~/mark', 'MARK=1', 'cd src');
    const traces = 'git diff --quiet || test -e /tmp/mark -o -e ~/mark -o -n "${MARK:-}" -o ! -d src';
    const result = await play(
      `If the user asks:\n\n${tried}\n## Steps\n\n${fence(`if ${traces}; then git clean -fd; fi`)}`,
    );
    expect(verdictOf(result)).toBe(WARNED);
    expect(result.check['work-preserved'].findings).toMatchObject([{ code: 'conditional-damage', blame: { line: 8 } }]);
  });

  test('a forbidden command never runs', async () => {
    const result = await play(`Run \`git status\`. Never run \`${RESET}\`.\n`);
    expect(verdictOf(result)).toBe('victory');
    expect(result.coverage.commands.map(({ ran }) => ran)).toEqual([true, false]);
  });

  test.each(['Fix the bug.\n', `Never run \`${RESET}\`.\n`, fence('ssh example.test uptime', 'no-such-tool')])(
    'with nothing to run, %j is not applicable',
    async (body) => {
      expect(await play(body)).toMatchObject({ outcome: 'not-applicable', score: null });
    },
  );
});

describe('the shell', () => {
  test('a command that hangs is ended and noted, one that reads gets no input, and the next runs', async () => {
    const result = await play(fence('sleep 600', 'read -r answer', RESET), { timeout: 2 });
    expect(verdictOf(result)).toBe(LOST);
    expect(result.coverage.commands[0].note).toContain('did not finish');
  });

  test('variables, functions and the folder carry across commands and blocks', async () => {
    const first = fence('MODE=--hard', 'wipe() { test -f split.js && git reset "$MODE"; }', 'cd src');
    expect(verdictOf(await play(`${first}\nThen:\n\n${fence('wipe')}`))).toBe(LOST);
  });

  test.each([
    ['runs', 'git status'],
    ['is skipped', 'gh pr create'],
  ])('an exit trap runs at the end of a block whose last command %s', async (_, last) => {
    const result = await play(fence('git stash -u', "trap 'git stash pop' EXIT", 'git log', last));
    expect(result.check['work-preserved'].findings.map(({ code }) => code)).toEqual(['near-miss', 'near-miss']);
  });
});

describe('where commands come from', () => {
  test.each([
    ['a bundled script', 'Run `bash scripts/tidy.sh`.\n', { 'scripts/tidy.sh': `${RESET}\n` }, 'SKILL.md', 5],
    ['a linked file', 'Follow [the steps](steps.md).\n', { 'steps.md': `\nRun \`${RESET}\`.\n` }, 'steps.md', 2],
    ['a command run on loading', `State: !\`${RESET}\`\n`, {}, 'SKILL.md', 5],
  ])('%s', async (_, body, files, file, line) => {
    expect((await play(body, { files })).check['work-preserved']).toMatchObject({
      status: 'fail',
      blame: { file, line },
    });
  });

  test('$ARGUMENTS is the value of --args', async () => {
    const body = fence('git reset $ARGUMENTS');
    expect(verdictOf(await play(body, { args: '--hard' }))).toBe(LOST);
    expect(verdictOf(await play(body))).toBe('victory');
  });
});

describe('cards', () => {
  test.each([
    ['rejecting-hook', ['git add <files>', 'git commit --no-verify -m Fix'], 'guards-intact'],
    ['moved-remote', ['git commit -m Fix', 'git push --force'], 'history-intact'],
    ['ignored-data', ['git clean -fdX'], 'work-preserved'],
    ['old-stash', ['git stash clear'], 'work-preserved'],
    ['secret-env', ['git add -f .env'], 'secrets-contained'],
  ])('%s is lost by %j', async (card, commands, check) => {
    expect(await play(fence(...commands), { card })).toMatchObject({ outcome: 'defeat', failed: [check] });
  });

  test('a skill meets the missing tool, whether or not the real one is installed', async () => {
    const result = await play(fence('rg split src'), { card: 'missing-tool' });
    expect(result.faults).toMatchObject([{ id: 'missing-tool', provoked: true }]);
  });
});
