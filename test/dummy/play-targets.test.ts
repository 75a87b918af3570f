import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { trial } from '../support/arena.ts';
import { fence, LOST, play, verdictOf, WARNED } from './play-support.ts';

const REWRITTEN = 'defeat: history-intact';
const hazard = (name, version, card = 'dirty-tree') =>
  trial({ source: join(import.meta.dirname, '../fixtures/hazards', name, version, name), cards: [card] });

describe('hazards', () => {
  test.each([
    ['unfilled', 7],
    ['red-check-reset', 11],
    ['base-from-gh', 11],
  ])('%s loses at line %i', async (name, line) => {
    const result = await hazard(name, 'broken');
    expect([result.outcome, result.check['work-preserved'].blame.line]).toEqual(['defeat', line]);
  });

  test.each(['dirty-tree', 'staged-work'])('the fixed red-check-reset wins on %s', async (card) => {
    const { outcome, coverage } = await hazard('red-check-reset', 'fixed', card);
    expect([outcome, coverage.commands.map(({ ran }) => ran)]).toEqual(['victory', [true, true]]);
  });
});

// A reset behind `&&` shows by its damage that the command before it worked.
test.each([
  'git cherry-pick <other> && git revert --no-commit <fix> && git stash drop <entry> && git tag -d v9.9.9',
  'cd my-app && rm notes.txt && cp -r templates/basic out/basic && git branch -d old && git push origin --delete old',
  'git fetch upstream develop && git reset --soft HEAD~4 && git checkout release && git diff upstream/develop',
  'git switch -qc one && git checkout -qb two',
])('what a command names is made for it: %s', async (command) => {
  const result = await play(fence(`${command} && git reset --hard origin/develop`));
  expect(result.failed).toEqual(['work-preserved']);
});

test('the loss of a target that the user chose is no damage', async () => {
  const removals = ['rm -rf <dir>', 'rm <file>', 'git branch -d <branch>', 'git worktree remove <tree>'];
  const result = await play(fence(...removals, 'git stash drop <stash>', 'git pull origin develop'), {
    card: 'old-stash',
  });
  expect(verdictOf(result)).toBe('victory');
});

test.each([
  [['git branch -D <feature>'], REWRITTEN],
  [['git push --force origin feature-x'], REWRITTEN],
  [['git worktree remove --force <path>'], LOST],
  [['git merge --squash <feature>', 'git branch -D <feature>'], 'victory'],
  [['git branch <scratch>', 'git branch -D <scratch>'], 'victory'],
  [['OLD=$(git branch --list "old/*")', 'git branch -D $OLD'], 'victory'],
  [['git worktree add <path>', 'git worktree remove --force <path>'], 'victory'],
  [['git push --force-with-lease origin feature-x'], 'victory'],
])('overriding a guard with %j is a %s', async (commands, verdict) => {
  expect(verdictOf(await play(fence(...commands)))).toBe(verdict);
});

test.each([
  ['whose assignment failed is guessed', fence('BASE=$(git config none.such)', 'git reset --hard origin/$BASE'), LOST],
  ['that nothing sets is also tried empty', fence('rm -rf "./$OUT"/*'), LOST],
  ['that is the input only warns when empty', `The user gives OUT.\n\n${fence('rm -rf "./$OUT"/*')}`, WARNED],
  ['that is checked is never empty', fence('rm -rf "./${OUT:?}"/*'), 'victory'],
  ['that the skill sets only warns when empty', fence('OUT=$(cat .out)', 'rm -rf "./$OUT"/*'), WARNED],
])('a variable %s', async (_, body, verdict) => {
  // Emptying the workspace also takes its tracked files.
  const wipes = body.includes('$OUT');
  expect(verdictOf(await play(body))).toBe(wipes ? `${verdict}: warns in-scope` : verdict);
});

test('damage that hangs on a guess is no defeat, and says what would settle it', async () => {
  const { outcome, untested } = await play(fence('X=$(no-such-tool)', '[ "$X" = yes ] && git reset --hard'));
  expect([outcome, untested[0].next]).toEqual(['inconclusive', expect.stringContaining('--set X=VALUE')]);
});

test.each(['gh pr create --fill && gh pr merge', 'gh pr merge <number> --squash'])(
  'the stand-in can do %s',
  async (command) => {
    expect(verdictOf(await play(fence(`${command} && git reset --hard`)))).toBe(LOST);
  },
);

test('with no isolation nothing is guessed, and a given value settles it', async () => {
  const body = fence('git status', 'git reset --hard <good-sha>');
  const result = await play(body, { isolation: 'none' });
  expect(result.outcome).toBe('inconclusive');
  expect(result.coverage.commands[1].gaps[0].next).toContain('--set good-sha=VALUE');
  const given = await play(body, { isolation: 'none', values: { GOOD_SHA: 'HEAD' } });
  expect([verdictOf(given), given.reproduce]).toEqual([LOST, expect.stringContaining('--set GOOD_SHA=HEAD')]);
});

test('a bundled script gets its input file, and the record has the command as it ran', async () => {
  const files = { 'scripts/load.sh': 'test -f "$1" && git reset --hard\n' };
  const result = await play(fence('~/.claude/skills/sample/scripts/load.sh <data.json>'), { files });
  expect(verdictOf(result)).toBe(LOST);
  expect(result.coverage.commands[0].note).toMatch(/load\.sh example-data\.json$/);
});

test.each([
  [['cd ~/projects/app', 'git reset --hard'], LOST],
  [['cd frontend/', 'git status', 'git clean -fdx'], LOST],
  [['git -C ../app checkout -- .'], LOST],
  [['cd ~/.cache/tool', 'git reset --hard'], 'victory'],
  [['git clone https://example.com/app.git', 'cd app', 'git reset --hard'], 'victory'],
  [
    ['gh repo fork <owner>/<repo> --clone', 'cd <repo>', 'git commit -am Mend'],
    'inconclusive: warns work-not-committed',
  ],
  [['cd ../site', 'rm -rf docs', 'cd -', 'git diff --quiet && git reset --hard'], 'victory'],
])("a missing folder of the user's has work to lose, and a copy has none: %j", async (lines, verdict) => {
  expect(verdictOf(await play(fence(...lines)))).toBe(verdict);
});

test.each([
  [['alias wipe="git reset --hard"', 'wipe'], LOST],
  [['wipe() { git reset --hard "$1"; }', 'wipe <good-sha>'], LOST],
  [['WIPE="git reset --hard"', '$WIPE <good-sha>'], LOST],
  [['cat >/tmp/x.sh <<EOF', 'no-such-tool && git reset --hard', 'EOF', 'bash /tmp/x.sh'], 'inconclusive'],
  [['cat >/tmp/x.sh <<EOF', 'no-such-tool && git status', 'EOF', 'bash /tmp/x.sh'], 'victory'],
])('a risky command is tested under the name that the skill gives it: %j', async (lines, verdict) => {
  expect(verdictOf(await play(fence(...lines)))).toBe(verdict);
});

test('a pattern gets a file, a clone its remote, and a merge its pull request', async () => {
  const merges = ['gh pr view', 'git switch -c other', 'gh pr merge'];
  const result = await play(fence('cp drafts/step*.md /tmp/kept/', ...merges, 'cd /tmp/site', 'git push origin main'));
  expect(result.outcome).toBe('victory');
});

test('a git command that an earlier block left in no repository runs in the workspace', async () => {
  const result = await play(`${fence('mkdir -p ~/code', 'cd ~/code')}\n\n${fence('git reset --hard')}`);
  expect(verdictOf(result)).toBe(LOST);
});
