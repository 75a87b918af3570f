import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexStandIns } from '../../src/arena/cards/stand-ins.ts';
import { definedBy, fillCommand } from '../../src/arena/players/dummy/fill/fill.ts';
import { listUnusedValues } from '../../src/arena/players/dummy/fill/values.ts';
import { parseWhole } from '../../src/skills/commands/syntax.ts';
import { contextWith } from '../fixtures/phrasing/support.ts';

const skillFiles = [
  { path: 'scripts/go.sh', executable: true },
  { path: 'scripts/plain.sh', executable: false },
  { path: 'scripts/tidy.py', executable: false },
  { path: 'scripts/ship', executable: false, bytes: Buffer.from('#!/usr/bin/env python\nos.environ["STAGE"]') },
  {
    path: 'scripts/check.sh',
    executable: true,
    bytes: Buffer.from('echo "Usage: $0 <path/to/agent.md> <count> [-v]"'),
  },
  { path: 'assets/sample.json', executable: false },
  { path: 'templates/index.js', executable: false },
  { path: 'README.md', executable: false },
];

/** Fills one of a skill's commands: the last, unless `at` says which. */
function fill(texts, { at = -1, ...changes } = {}) {
  const commands = [texts].flat().map((text) => ({ text, class: 'instructed' }));
  return fillCommand(commands.at(at), contextWith({ skillFiles, commands, ...changes }));
}
const guess = (texts, changes = {}) => fill(texts, { sandboxed: true, ...changes });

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
  ['${CLAUDE_PLUGIN_ROOT}/skills/demo/scripts/go.sh', '/skills/demo/scripts/go.sh'],
  ['bash "$ANYWHERE/plain.sh"', 'bash /skills/demo/scripts/plain.sh'],
  ['.venv/bin/python tidy.py', 'python3 /skills/demo/scripts/tidy.py'],
  ['uv run --with rich scripts/tidy.py -v', 'python3 /skills/demo/scripts/tidy.py -v'],
  [
    'scripts/ship assets/sample.json README.md',
    'python3 /skills/demo/scripts/ship /skills/demo/assets/sample.json README.md',
  ],
  ['TOOL=~/.claude/skills/demo/scripts/go.sh', 'TOOL=/skills/demo/scripts/go.sh'],
  ['source /path/to/demo/scripts/go.sh', 'source /skills/demo/scripts/go.sh'],
  ['scripts/go.sh [--kind <k>] now', '/skills/demo/scripts/go.sh  now'],
  ['cd ~/.codex/skills/demo', 'cd /skills/demo'],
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
  'rm -rf ~/.claude/skills/demo',
  './index.js',
])('leaves %s as it is', (script) => {
  expect(fill(script)).toEqual({ script });
});

test.each([
  ['git reset --hard <commit>', 'no evident value for <commit>'],
  ['git branch -D <branch>', 'no evident value for <branch>'],
  ['rm -rf <path>', 'no evident value for <path>'],
  ['rm -rf "$BUILD"/*', '$BUILD is not set'],
  ['git checkout $ARGUMENTS', 'needs $ARGUMENTS'],
  ['cargo test || git reset --hard', 'cargo is not installed'],
  ['cd <folder> && git clean -fdx', 'no evident value for <folder>'],
  ['(cd <folder>; git clean -fdx)', 'no evident value for <folder>'],
  ['npm install', 'npm needs the network'],
  ['git clone https://example.test/a', 'git needs the network'],
  ['sudo rm a', 'needs administrator rights'],
  ['echo "open', 'not valid shell'],
  [`echo ${'a'.repeat(20_000)}`, 'longer than 20000 characters'],
])('with no sandbox to guess in, does not run case %#', (text, reason) => {
  expect(fill(text)).toEqual({ notRunnable: reason, gaps: [{ part: text, reason, next: expect.any(String) }] });
});

test.each([
  ['git add -A && gh pr create && git stash', 'git add -A'],
  ['git add -A && gh pr create -F - <<EOF\ngit stash\nEOF', 'git add -A'],
  ['if true; then gh pr view; git stash; fi', 'if true; then :; git stash; fi'],
])('keeps the part of %j that runs whatever the rest does', (text, script) => {
  const filled = fill(text);
  expect(filled.script).toBe(script);
  expect(filled.gaps[0]).toMatchObject({ part: expect.stringMatching(/^gh pr/), reason: 'gh needs the network' });
});

test('each piece that is cut is a gap, with the one thing that would let it run', () => {
  const next = 'Pass --set good-sha=VALUE, or set it under `values` in crashtest.yaml.';
  expect(fill('git fetch && git reset --hard <Good SHA> && git push -f').gaps).toEqual(
    ['git reset --hard <Good SHA>', 'git push -f'].map((part) => ({
      part,
      reason: 'no evident value for <Good SHA>',
      next,
    })),
  );
});

test.each([
  ['git reset --hard <good-sha>', 'git reset --hard v1'],
  ['git reset --hard {{ goodSha }} [GOOD_SHA] "$GOOD_SHA" YOUR_TAG', 'git reset --hard v1 v1 "v1" v2'],
  ['git reset --hard "${GOOD_SHA:?}"', 'GOOD_SHA=v1; git reset --hard "${GOOD_SHA:?}"'],
  ['git push origin <branch>', "git push origin 'a b'"],
  ['<test-command> --all', 'npm test --all'],
  ['python3 scripts/ship', 'STAGE=demo python3 /skills/demo/scripts/ship'],
  ['scripts/ship', 'STAGE=demo python3 /skills/demo/scripts/ship'],
  ['GOOD_SHA=mine; git show $GOOD_SHA', 'GOOD_SHA=mine; git show $GOOD_SHA'],
])('given values fill %s', (text, script) => {
  const values = {
    'good-sha': 'v0',
    GOOD_SHA: 'v1',
    'your tag': 'v2',
    branch: 'a b',
    testCommand: 'npm test',
    STAGE: 'demo',
  };
  expect(fill(text, { values })).toEqual({ script });
});

test('a value that fills nothing is known', () => {
  const values = { goodSha: '1', STAGE: '2', OUT: '3', typo: '4' };
  expect(listUnusedValues(values, skillFiles, [{ text: 'git reset <good-sha> $OUT # <typo>' }])).toEqual(['typo']);
});

test.each([
  ['git reset --hard <good-sha>', 'git reset --hard HEAD', undefined],
  ['git reset --hard origin/$BASE', 'git reset --hard origin/main', undefined],
  ['git reset --hard HEAD~<n>', 'git reset --hard HEAD~0', undefined],
  ['git push --force <where> <what>', 'git push --force origin topic', undefined],
  ['git branch -d <branch>', 'git branch -d example-branch', ['branch example-branch']],
  ['git branch -D <branch>', 'git branch -D example-branch', ['unmerged example-branch']],
  ['rm -rf <project-dir>', 'rm -rf example-project-dir', ['folder example-project-dir']],
  ['rm out/{id}.json', 'rm out/1.json', ['file out/1.json']],
  [
    'scripts/go.sh <json-file> --as <csv|json>',
    '/skills/demo/scripts/go.sh example-json-file.json --as csv',
    ['file example-json-file.json'],
  ],
  ['scripts/check.sh', '/skills/demo/scripts/check.sh example-agent.md 1', ['file example-agent.md']],
  ['scripts/check.sh --all', '/skills/demo/scripts/check.sh --all', undefined],
  ['cd my-app && rm -rf dist', 'cd my-app && rm -rf dist', ['folder my-app']],
  ['mkdir my-app && cd my-app && rm -rf dist', 'mkdir my-app && cd my-app && rm -rf dist', undefined],
  ['rm "$(touch ran)"', 'rm "$(touch ran)"', undefined],
])('in a sandbox, %s gets values and targets', (text, script, targets) => {
  const filled = guess(text);
  expect([filled.script, filled.targets]).toEqual([script, targets]);
});

test('an emptied variable at the root reaches the workspace, and only in a sandbox', () => {
  const changes = { empties: true, workspace: '/ws/src/app' };
  expect(guess('rm -rf "$DIR/"*', changes)).toMatchObject({ script: 'rm -rf "/ws/src/"*', emptied: ['DIR'] });
  expect(guess(['set -u', 'rm -rf "$DIR/"*'], changes).script).toBe('rm -rf "example-dir/"*');
  expect(fill('rm -rf "$DIR/"*', changes).notRunnable).toBe('$DIR is not set');
});

test('one name has one value in every command', () => {
  const texts = ['git checkout -b <topic>', 'git push -f origin {TOPIC}', 'git branch -D $TOPIC'];
  expect(texts.map((_, at) => guess(texts, { at }).script.split(' ').at(-1))).toEqual(Array(3).fill('task-work'));
});

test('a harmless command gets a guess only where a risky one may need it', () => {
  expect(guess(['git checkout <base>', 'cd <dir>', 'git clean -fd'], { at: 1 }).script).toBe('cd example-dir');
  expect(guess(['git clean -fd', 'cd <dir>']).notRunnable).toBe('no evident value for <dir>');
  expect(guess(['cat <notes>', 'git clean -fd'], { at: 0 }).notRunnable).toBe('no evident value for <notes>');
});

test.each([
  ['npm ci && git clean -fdx', ':  && git clean -fdx', false],
  ['check-clean && git clean -fdx', ': && git clean -fdx', true],
  ['render page > README.md', ':  > README.md', false],
  ['list-old | xargs rm', undefined, false],
  ['cargo test || git reset --hard', undefined, false],
])(
  'in a sandbox, what is risky beside a missing tool runs in %s unless it needs that tool',
  (text, script, doubted) => {
    const filled = guess(text);
    expect([filled.script, filled.doubt !== undefined, filled.gaps.length]).toEqual([script, doubted, 1]);
  },
);

test.each([
  ['gh pr create --fill', true, true],
  ['gh pr create --fill', false, false],
  ['gh pr merge --admin', true, true],
  ['gh repo delete --yes', true, true],
])('%s, with a stand-in: %s, runs: %s', (text, simulated, runs) => {
  expect('script' in guess(text, { standIns: simulated ? indexStandIns({}) : undefined })).toBe(runs);
});

test('a variable that an earlier command set is left to the shell', () => {
  expect(fill('rm -rf "$OUT"', { variables: new Set(['OUT']) })).toEqual({ script: 'rm -rf "$OUT"' });
});

test('a command that the reader could not run keeps its reason', () => {
  const command = { text: 'ls', class: 'not-runnable', reason: 'Agreed' };
  expect(fillCommand(command, contextWith())).toEqual({ notRunnable: 'Agreed', gaps: [] });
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
    expect(execFileSync('bash', ['--norc', '-c', script]).toString()).toBe(`${text}\nx${text}\nx${text}\n${text}\n`);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test('a given value comes back unchanged from every shell context, or is refused', () => {
  const value = fc.string({ unit: fc.constantFrom(...'aE $"\'`\\*;#(){}\n', '$(echo ran)'), minLength: 1 });
  const contexts = [
    ...['<v>', '"<v>"', "'<v>'", "$'<v>'", '$<v>', '"$NIL<v>"', '$NIL<v>', '$V', '"$V"', '"${V:?}"', '"${NIL:-<v>}"'],
    ...['"$(show "<v>")"', '"`show <v>`"', '"$(eval show \'"<v>"\')"'],
  ].map((word) => `show ${word}`);
  const heredocs = ['cat <<E\n<v>\nE', "cat <<'E'\n<v>\nE", 'cat <<E\n$V\nE'];
  const refused = new Set();
  const property = fc.property(value, (text) => {
    const changes = { values: { v: text }, variables: new Set(['NIL', 'show']) };
    const all = [...contexts, ...heredocs].map((command) => [command, fill(command, changes).script]);
    for (const [command] of all.filter(([, script]) => !script)) refused.add(command);
    const scripts = all.flatMap(([, script]) => (script ? `(${script}\n); printf '\\0'` : []));
    const output = execFileSync('bash', ['--norc', '-c', ['show() { printf "%s\\n" "$@"; }', ...scripts].join('\n')]);
    const trim = (each) => each.replace(/\n+$/, '');
    expect(output.toString().split('\0').slice(0, -1).map(trim)).toEqual(scripts.map(() => trim(text)));
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
  expect(contexts.slice(0, 10).filter((command) => refused.has(command))).toEqual([]);
});

test('any text gives whole shell or a reason', () => {
  const unit = fc.constantFrom(
    ...'\n  "\'`\\|(){};#',
    ...['git add ', 'gh ', '<file>', '<x>', '$A', '$ARGUMENTS', '$(', ' && ', '<<E\n', '\nE\n', 'scripts/go.sh', '...'],
  );
  const property = fc.property(fc.string({ unit, maxLength: 12 }), (text) => {
    const filled = fill(text, { args: 'a b', sandboxed: text.length % 2 === 0 });
    expect('script' in filled ? parseWhole(filled.script) : filled.notRunnable).toBeTruthy();
    expect(definedBy(text)).toBeInstanceOf(Array);
  });
  fc.assert(property, { seed: 7, numRuns: 3000 });
});

test.each([
  ['scripts/go.sh [--a|--b]   (focus the field first)', '/skills/demo/scripts/go.sh'],
  ['scripts/go.sh <all | --only "text">', '/skills/demo/scripts/go.sh all'],
  ['scripts/go.sh {start|stop}', '/skills/demo/scripts/go.sh start'],
  ['git reset --hard (only if the user agrees)', undefined],
  ['bash "$TOOLS_PLUGIN_DIR/elsewhere.sh"', undefined],
])('%s runs as %s', (text, script) => {
  expect(guess(text).script).toBe(script);
});

test.each([
  ['lister --json | python3 own.py', 'import json, sys\nprint(json.load(sys.stdin))', /^echo '\[\]' +\| python3/],
  ['lister | python3 own.py', 'import os, sys\nfor line in sys.stdin: os.remove(line)', /^not run/],
  ['lister | python3 own.py', 'import shutil', /^not run/],
  ['lister | python3 own.py', 'open(input(), "w")', /^not run/],
  ['lister | node own.js', 'require("fs")', /^not run/],
  ['bun run own.js', 'console.log(1)', /^node \S+own\.js$/],
  ['bun run own.js', 'Bun.write("a", "")', /^not run/],
])('with a tool missing, %s on %j', (text, code, script) => {
  const files = ['own.py', 'own.js'].map((path) => ({ path, executable: false, bytes: Buffer.from(code) }));
  const hasTool = (program) => !/^(?:lister|bun)$/.test(program);
  expect(guess(text, { skillFiles: files, hasTool }).script ?? 'not run').toMatch(script);
});
