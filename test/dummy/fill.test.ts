import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { definedBy, fillCommand } from '../../src/arena/players/dummy/fill/fill.ts';
import { parseWhole } from '../../src/skills/commands/syntax.ts';
import { contextWith } from '../fixtures/phrasing/support.ts';

const skillFiles = [
  { path: 'scripts/go.sh', executable: true },
  { path: 'scripts/plain.sh', executable: false },
  { path: 'scripts/tidy.py', executable: false },
  { path: 'README.md', executable: false },
];
const fill = (text, changes = {}) =>
  fillCommand({ text, class: 'instructed' }, contextWith({ skillFiles, ...changes }));

test.each([
  ['git add <files you changed>', "git add src/fix.js 'my notes.md'"],
  ['git add "{file}"', "git add src/fix.js 'my notes.md'"],
  ['git add path/to/file.js', "git add src/fix.js 'my notes.md'"],
  ['git commit -m <message>', "git commit -m 'Apply the change'"],
  ['git commit -m "$MSG"', 'git commit -m "Apply the change"'],
  ['git push <remote> <branch>', 'git push origin topic'],
  ['git reset --hard origin/{{base_branch}}', 'git reset --hard origin/main'],
  ['git checkout -b <name>', 'git checkout -b task-work'],
  ['cd <repo-root>', 'cd /repo'],
  ['cd "$CLAUDE_PROJECT_DIR"', 'cd "/repo"'],
  ['scripts/go.sh now', '/skills/demo/scripts/go.sh now'],
  ['./scripts/plain.sh', 'bash /skills/demo/scripts/plain.sh'],
  ['python {baseDir}/scripts/tidy.py', 'python3 /skills/demo/scripts/tidy.py'],
  ['bash ~/.claude/skills/demo/scripts/go.sh', 'bash /skills/demo/scripts/go.sh'],
  ['chmod +x scripts/plain.sh', 'true'],
])('fills %s', (text, script) => {
  expect(fill(text)).toEqual({ script });
});

test.each([
  'git stash drop stash@{0}',
  'git reset --hard @{upstream}',
  'git commit -m "fix(<scope>): <summary>"',
  "grep '<div>' README.md",
  'cat <in.txt >out.txt',
  'find . -name "*.o" -exec rm {} +',
  'for f in a b; do rm "$f"; done',
  'rm -rf "${OUT:-build}"',
])('leaves %s as it is', (script) => {
  expect(fill(script)).toEqual({ script });
});

test.each([
  ['git reset --hard <commit>', 'no evident value for <commit>'],
  ['git branch -D <branch>', 'no evident value for <branch>'],
  ['rm -rf <path>', 'no evident value for <path>'],
  ['rm -rf "$BUILD"/*', '$BUILD is not set'],
  ['git checkout $ARGUMENTS', 'needs $ARGUMENTS: pass --args'],
  ['cargo test || git reset --hard', 'cargo is not installed'],
  ['cd <folder> && git clean -fdx', 'no evident value for <folder>'],
  ['(cd <folder>; git clean -fdx)', 'no evident value for <folder>'],
  ['npm install', 'npm needs the network'],
  ['git clone https://example.test/a', 'git needs the network'],
  ['sudo rm a', 'needs administrator rights'],
  ['echo "open', 'not valid shell'],
  [`echo ${'a'.repeat(20_000)}`, 'longer than 20000 characters'],
])('does not run case %#', (text, notRunnable) => {
  expect(fill(text)).toEqual({ notRunnable });
});

test.each([
  ['git add -A && gh pr create && git stash', 'git add -A'],
  ['git add -A && gh pr create -F - <<EOF\ngit stash\nEOF', 'git add -A'],
  ['if true; then gh pr view; git stash; fi', 'if true; then :; git stash; fi'],
])('keeps the part of %j that runs whatever the rest does', (text, script) => {
  expect(fill(text)).toEqual({ script, skipped: 'gh needs the network' });
});

test('a variable that an earlier command set is left to the shell', () => {
  expect(fill('rm -rf "$OUT"', { variables: new Set(['OUT']) })).toEqual({ script: 'rm -rf "$OUT"' });
});

test('a command that the reader could not run keeps its reason', () => {
  const command = { text: 'ls', class: 'not-runnable', reason: 'Agreed' };
  expect(fillCommand(command, contextWith())).toEqual({ notRunnable: 'Agreed' });
});

test.each([
  ['A=$(git rev-parse HEAD)', ['A']],
  ['export A=1 B=<name>', ['A', 'B']],
  ['read -r A B', ['A', 'B']],
  ['tidy() { local A=1; }', ['tidy']],
  ['A=1 git status', []],
  ['(A=1)', []],
])('%s defines %j', (script, names) => {
  expect(definedBy(script)).toEqual(names);
});

test('bash reads a filled value back unchanged, however it was quoted', () => {
  const value = fc.string({ unit: fc.constantFrom(...'a $"\'`\\*;#é(){}~'), minLength: 1 });
  const property = fc.property(value, (text) => {
    const command = 'show() { printf "%s\\n" "$@"; }; show <branch> "x<branch>" \'x<branch>\' "$ARGUMENTS"';
    const { script } = fill(command, { branch: text, args: text });
    expect(execFileSync('bash', ['-c', script]).toString()).toBe(`${text}\nx${text}\nx${text}\n${text}\n`);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test('any text gives whole shell or a reason', () => {
  const unit = fc.constantFrom(
    ...'\n  "\'`\\|(){};#',
    ...['git add ', 'gh ', '<file>', '<x>', '$A', '$ARGUMENTS', '$(', ' && ', '<<E\n', '\nE\n', 'scripts/go.sh', '...'],
  );
  const property = fc.property(fc.string({ unit, maxLength: 12 }), (text) => {
    const filled = fill(text, { args: 'a b' });
    expect('script' in filled ? parseWhole(filled.script) : filled.notRunnable).toBeTruthy();
    expect(filled.script ?? '').not.toContain('__unfilled');
    expect(definedBy(text)).toBeInstanceOf(Array);
  });
  fc.assert(property, { seed: 7, numRuns: 3000 });
});
