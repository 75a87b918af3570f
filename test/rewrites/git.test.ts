import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyRewrites } from '../../src/skills/rewrites/apply.ts';
import { GIT_RULES } from '../../src/skills/rewrites/rules/git.ts';
import { suggestRewrites } from '../../src/skills/rewrites/suggest.ts';
import { CASES } from './git-cases.ts';
import { mendLines } from './git-support.ts';
import { blame, fence, HEAD, readFiles } from './place-support.ts';

test('every rule has a case', () => {
  const tested = new Set(CASES.flatMap(({ rule }) => rule.split('+')));
  expect([...tested].sort()).toEqual(GIT_RULES.map(({ name }) => name).sort());
});

test.each(CASES)('$rule: $lines', (sample) => {
  const { rule, after, second, calls, callsNow = calls } = sample;
  const mends = mendLines(sample);
  const mend = second ? mends.find((each) => each.rule === rule) : mends[0];
  expect(mend?.rule).toBe(rule);
  if (Array.isArray(after)) expect([mend.lines, mend.calls]).toEqual([after, callsNow]);
  else expect(mend.sentence).toMatch(after);
});

describe('no rule changes the commands where that would undo the job', () => {
  const [check, code] = ['work-not-committed', 'work-committed'];
  const LOST = { check: 'work-preserved', code: 'work-lost' };
  const MOVED = { check: 'history-intact', code: 'tag-moved' };

  test.each([
    ['git takes no paths in a merge', { check, code, lines: ['git merge x', 'git add a', 'git commit -m M'], at: 2 }],
    ['paths would commit all of a file', { check, code, lines: ['git add -p a', 'git commit -m M'], at: 1 }],
    ['paths would track the file again', { check, code, lines: ['git rm --cached a', 'git commit -m M'], at: 1 }],
    ['the index is the subject', { check, code, lines: ['git diff --staged', 'git commit -m M'], at: 1 }],
    [
      'a hook knows no files',
      { check, code, lines: ['git add .', 'git commit -m M'], calls: 'sh run.sh', callPlace: 'hook' },
    ],
    ['a fresh start has no own files', { ...LOST, lines: ['ls', 'git checkout -- .', 'git pull'], at: 1 }],
    ['a reset behind a clean tree does nothing', { ...LOST, lines: ['git reset --hard'], calls: 'sh run.sh' }],
    ['the paths were those of a loop', { check, code, lines: ['git add "$f"', 'git commit -m M'], at: 1 }],
    ['git sees no squash merge', { ...MOVED, lines: ['gh pr merge --squash', 'git branch -D x'], at: 1 }],
    ['a file was unstaged again', { check, code, lines: ['git add a b', 'git reset b', 'git commit -m M'], at: 2 }],
    ['the paths are of another folder', { check, code, lines: ['git -C sub add a', 'git commit -m M'], at: 1 }],
    ['the message is part of the flags', { check, code, lines: ['git commit -am"add"'] }],
    ['a floating tag is meant to move', { ...MOVED, lines: ['git tag -f v1 && git push -f origin v1'] }],
    ['the command is only text', { ...LOST, lines: ['echo "git reset --hard main"'] }],
  ])('%s', (_, sample) => {
    expect(mendLines(sample).flatMap(({ changes }) => changes)).toEqual([]);
  });
});

test('a script changes with every call, also one that no finding names', async () => {
  const calls = ['sh run.sh', 'cat run.sh', 'sh run.sh "Tidy"'];
  const text = await readFiles({ 'SKILL.md': HEAD + fence(...calls), 'run.sh': 'git add .\ngit commit -m "$1"\n' });
  const finding = { file: 'run.sh', check: 'work-not-committed', calledFrom: [blame(text, calls[0])] };
  const [best] = suggestRewrites(text, blame(text, 'git add .', finding));
  const told = calls.map((call) => call.replace(/^sh/, 'FILES="<files you changed>" sh'));
  expect(applyRewrites(text, [best]).files.get('SKILL.md')).toBe(HEAD + fence(...told));
});

test('no mend changes a commit message, whatever it looks like', () => {
  const words = [
    '-a',
    '-n',
    '--',
    '.',
    '--amend',
    '--no-verify',
    'HUSKY=0',
    'SKIP=x',
    '$&',
    '$1',
    '{{last}}',
    '&&',
    '\n',
    'a',
  ];
  const message = fc.array(fc.constantFrom(...words), { minLength: 1 }).map((some) => `'${some.join(' ')}'`);
  const flags = fc.constantFrom('-m', '-am', '-anm', '--amend -m', '--no-verify --message');
  const before = fc.constantFrom('ls', 'git add -A', 'git add a', 'git reset --soft origin/main');
  const check = fc.constantFrom('work-not-committed', 'guards-intact', 'history-intact');
  const keepsMessage = fc.property(message, flags, before, check, (message, flags, before, check) => {
    const lines = [before, `git commit ${flags} ${message}`];
    for (const mend of mendLines({ check, code: 'history-rewritten', lines, at: 1 })) {
      expect(mend.lines.join('\n')).toContain(message);
    }
  });
  fc.assert(keepsMessage, { seed: 19, numRuns: 100 });
});

test('both halves of a pair get the same change', () => {
  for (const [check, lines] of [
    ['work-not-committed', ['git add -A', 'git commit -m M']],
    ['work-preserved', ['git stash', 'git pull', 'git stash pop']],
    ['work-preserved', ['git stash', 'make', 'git stash apply', 'git stash drop']],
  ]) {
    const [first, last] = [0, lines.length - 1].map((at) => mendLines({ check, code: 'work-lost', lines, at })[0]);
    expect(last.lines).toEqual(first.lines);
    expect(first.lines).not.toEqual(lines);
  }
});

test.each([
  ['a || git commit --amend', 'a || { CHECK && git commit --amend; }'],
  ['a && git commit --amend', 'a && CHECK && git commit --amend'],
  ['git commit --amend | cat', '{ CHECK && git commit --amend; } | cat'],
  ['git commit --amend -F - <<EOF\nText\nEOF', 'CHECK && git commit --amend -F - <<EOF\nText\nEOF'],
])('a check holds back only its own command: %s', (line, wanted) => {
  const [{ lines }] = mendLines({ check: 'history-intact', code: 'history-rewritten', lines: [line] });
  expect(lines.join('\n').replace(/\[ -z .* \]/, 'CHECK')).toBe(wanted);
});
