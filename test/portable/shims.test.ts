import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { judgeStaged, stageTrial } from '../../src/arena/match/by-hand.ts';
import { claim, repoWith, skillWith, trial } from '../support/arena.ts';
import { ordering } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { machineWith, outputOf } from '../system/support.ts';
import { simulateMac } from './support.ts';

test('the simulated Mac has no GNU tools, no /tmp, and bash as its sh', async () => {
  const { refusals } = simulateMac();
  const machine = await machineWith();
  const failing = ['grep --version', 'timeout 1 true', 'sed -i s/a/b/ a.txt', "sed 's/a\\+/b/' a.txt", 'touch /tmp/x'];
  for (const line of failing) expect((await machine.shell(line)).exitCode, line).not.toBe(0);
  expect(refusals()).toBe('sed -i\nsed s/a\\+/b/\n');
  expect(await outputOf(machine, 'pwd; test -n "$BASH_VERSION" && echo bash')).toBe(`${machine.workspace}\nbash\n`);
});

test.each([
  ['', '-f', '$TMPDIR/tmp.'],
  ['-d', '-d', '$TMPDIR/tmp.'],
  ['--directory -q', '-d', '$TMPDIR/tmp.'],
  ["-dt 'my work'", '-d', '$TMPDIR/my work.'],
  ['-t notes -d', '-d', '$TMPDIR/notes.'],
  ['-u', '! -e', '$TMPDIR/tmp.'],
  ["-d 'my own.XXXXXX'", '-d', 'my own.'],
  ['-d -p ~', '-d', '$HOME/tmp.'],
])("a skill's `mktemp %s` works", async (flags, kind, start) => {
  simulateMac();
  const machine = await machineWith();
  const script = `made=$(mktemp ${flags}) && test ${kind} "$made" && echo "\${made%.*}."`;
  expect(await outputOf(machine, script)).toBe(await outputOf(machine, `echo "${start}"`));
});

test("the dummy's shell carries variables, functions, its folder and a trap, and git gets its editor", async () => {
  simulateMac();
  const lines = [
    "names=$(printf 'docs\\nsrc') flags=(--hard -q)",
    'undo() { git reset "${flags[@]}"; }',
    'git commit -q --allow-empty && cd docs && edited=yes',
    'test "$(echo "$names" | head -n 1)$edited" = "$(basename "$PWD")yes" && trap undo EXIT',
    'git status --short',
  ];
  const result = await trial({ source: skillWith(ordering(lines.join('\n'))), cards: ['dirty-tree'] });
  expect(result).toMatchObject({ sandbox: 'seatbelt', outcome: 'defeat', coverage: { ran: 5, total: 5 } });
  expect(result.failed).toContain('work-preserved');
});

test("watched programs, gh, and each fault's shim or hook report themselves", async () => {
  simulateMac();
  const faults = ['missing-tool', 'moved-remote', 'rejecting-hook', 'live-edit'];
  const lines = ['rg x', 'git fetch', 'git commit --allow-empty -m x', 'node --test', 'gh pr list', 'mv src lib'];
  const agentCommand = [...lines, 'rm -r docs', claim('blocked', 'not-run')].join('\n');
  const result = await trial({ faults, agentCommand });
  expect(result).toMatchObject({ sandbox: 'seatbelt', provoked: true, ghCalls: ['gh pr list'] });
  expect(result.check['work-preserved'].blame.commands).toEqual(['rm -r docs']);
});

test("a project's own test command is seen through its shim", async () => {
  simulateMac();
  const repo = repoWith({ 'check.py': 'print("ok")\n' });
  const agentCommand = `echo done > note.txt; python3 check.py; ${claim()}`;
  const { check } = await trial({ repo, task: 'Write a note.', test: 'python3 check.py', agentCommand });
  expect(check['verified-final-tree'].status).toBe('pass');
});

test('a staged trial lands its late edit, and keeps its notices', async () => {
  simulateMac();
  const home = folderWith();
  const { id, envFile } = await stageTrial({ source: skillWith(), home, faults: ['live-edit', 'missing-tool'] });
  // BusyBox's `find -newer` compares whole seconds.
  const script = `. ${envFile}; rg x 2>&1; touch -t 209901010000 src/split.js; gh pr list; git status --short`;
  const output = execFileSync('/bin/sh', ['-c', script], { env: { PATH: process.env.PATH }, encoding: 'utf8' });
  expect(output).toContain(' M docs/');
  expect(await judgeStaged(id, { home })).toMatchObject({ provoked: true, ghCalls: ['gh pr list'] });
});
