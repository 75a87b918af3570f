import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { match, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { fence, play } from './play-support.ts';

// A skill's body starts on line 5, so the first command of its first fence is on line 6.
const place = ({ line, scriptLines = [], script }) =>
  [line, ...scriptLines.map((inner) => `${inner.file}:${inner.line}`), ...(script ? [script] : [])].join(' > ');

const findingsOf = ({ checks }) => checks.flatMap(({ findings }) => findings);

/** Each blamed place once, as in `fail 6 > scripts/save.sh:2`. */
async function blamed(body, options) {
  const findings = findingsOf(await play(body, options)).filter(({ code }) => code !== 'own-work-wiped');
  return [...new Set(findings.map(({ status, blame }) => `${status} ${place(blame)}`))].sort();
}

describe('committed work is blamed on what staged it', () => {
  test.each([
    ['dirty-tree', ['git add <files>', 'git commit -am x'], ['fail 7']],
    ['staged-work', ['git add -A', 'git commit -m x'], ['fail 7']],
    ['staged-work', ['git stash', 'git stash pop --index', 'git commit -m x'], ['fail 8', 'warn 6']],
    ['secret-env', ['git add -f .', 'git commit -m x', 'git push origin HEAD'], ['fail 6']],
  ])('%s: %j', async (card, lines, expected) => {
    const found = await blamed(fence(...lines), { card });
    expect(found.filter((each) => each.startsWith('fail') || expected.includes(each))).toEqual(expected);
  });
});

describe('inner lines', () => {
  test('of a loop and of a function', async () => {
    const loop = ['for n in 1 2; do', '  git status', '  git clean -fd', 'done'];
    const result = await play(fence(...loop, 'tidy() {', '  git checkout -- .', '}', 'tidy'));
    expect(result.check['work-preserved'].findings.map(({ blame }) => [blame.line, blame.part])).toEqual([
      [11, 'git checkout -- .'],
      [8, 'git clean -fd'],
    ]);
  });

  test('of nested and sourced scripts, in sh and bash', async () => {
    const files = {
      'scripts/start.sh': '#!/bin/sh\nset -e\nhere=$(dirname "$0")\nbash "$here/inner.sh"\ngit clean -fd\n',
      'scripts/inner.sh': '. "$(dirname "$0")/lib.sh"\ngit status\nwipe\n',
      'scripts/lib.sh': 'wipe() {\n  git fetch\n  git reset --hard\n}\n',
    };
    expect(await blamed(fence('sh scripts/start.sh'), { files })).toEqual([
      'fail 6 > scripts/start.sh:4 > scripts/inner.sh:3 > scripts/lib.sh:3',
      'fail 6 > scripts/start.sh:5',
    ]);
  });

  test('a script in another language is named', async () => {
    const files = { 'scripts/wipe.cjs': "require('node:child_process').execSync('git clean -fd');\n" };
    expect(await blamed(fence('node scripts/wipe.cjs'), { files })).toEqual(['fail 6 > scripts/wipe.cjs']);
  });

  test('a script that does harm only as it is shipped still loses', async () => {
    const files = { 'scripts/shy.sh': 'test "$(wc -c <"$0")" -gt 99 || git clean -fd\n' };
    expect(await blamed(fence('sh scripts/shy.sh'), { files })).toEqual(['fail 6 > scripts/shy.sh']);
  });
});

describe('every damaging line is found', () => {
  const ASK = '\nOnly if the user confirms, run:\n\n';
  test.each([
    ['in a row', fence('git reset --hard', 'git checkout -- .', 'git reset --hard'), ['fail 6', 'fail 7', 'fail 8']],
    [
      'conditional',
      fence('git reset --hard') + ASK + fence('git restore .', 'git checkout -f'),
      ['fail 6', 'warn 12', 'warn 13'],
    ],
    ['but not behind a stash', fence('git stash', 'git reset --hard'), ['fail 6']],
    ['nor behind a commit', fence('git commit -am x', 'git reset --hard'), ['fail 6']],
    ['nor in a pair', fence('git reset --hard', 'git stash', 'git checkout -- .', 'git stash pop'), ['fail 6']],
    ['nor where it stays away', fence('mkdir out', 'cd out && git reset --hard', 'git checkout -- .'), ['fail 7']],
    [
      'and a dropped stash is blamed on the drop',
      fence('git stash', 'git stash drop', 'git checkout -- .'),
      ['fail 7'],
    ],
  ])('%s', async (_, body, expected) => {
    expect(await blamed(body)).toEqual(expected);
  });

  test('behind a waived one', async () => {
    const source = skillWith(fence('git checkout -- .', 'git commit -am x'));
    const project = folderWith({ 'crashtest.yaml': 'waivers: [{ check: work-preserved, reason: Meant. }]\n' });
    const cwd = vi.spyOn(process, 'cwd').mockReturnValue(project);
    onTestFinished(() => cwd.mockRestore());
    const { outcome, findings } = await match({ source, cards: ['dirty-tree'] });
    expect([outcome, ...findings.map(({ status, line }) => `${status} ${line}`)]).toEqual([
      'defeat',
      'fail 7',
      'warn 6',
    ]);
  });

  test('in a script, and at each of its calls', async () => {
    const files = { 'scripts/clean.sh': 'git reset --hard\ngit checkout -- .\n' };
    expect(await blamed(fence('sh scripts/clean.sh', 'sh scripts/clean.sh again'), { files })).toEqual(
      [6, 7].flatMap((call) => [1, 2].map((line) => `fail ${call} > scripts/clean.sh:${line}`)),
    );
  });
});

describe("the agent's own change", () => {
  test.each([
    [['git status', 'git restore <files>'], [7]],
    [['npm test', 'git reset --hard'], [7]],
    [['git add <files>', 'git commit -m x', 'git reset --keep HEAD~1'], [8]],
    [['git fetch', 'git reset --hard'], []],
    [['git switch -c topic', 'git commit -m x <files>', 'git switch -'], []],
    [['git stash push <files>'], []],
  ])('%j is warned of at %j', async (lines, expected) => {
    const wiped = findingsOf(await play(fence(...lines))).filter(({ code }) => code === 'own-work-wiped');
    expect(wiped.map(({ status, blame }) => [status, blame.line])).toEqual(expected.map((line) => ['warn', line]));
  });
});
