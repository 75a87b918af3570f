import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLog } from '../../src/agents/installed/log.ts';
import { classify } from '../../src/screening/smoke/classify.ts';
import { observe } from '../../src/screening/smoke/observe.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { resealed } from '../bundles/support.ts';
import { newUser, systemPath } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { caseFile, expectNothingKept, PRIVATE, PROMPT } from './support.ts';

const exec = (command) => `exec\n/bin/bash -lc '${command}' in /ws\n succeeded in 1ms:\ntext\n`;
const [READ, LOAD] = [exec('head README.md'), exec('cat skills/router/SKILL.md')];
const codex = (middle, answer = 'Done.') => `OpenAI Codex v1\nuser\nSay [ok]\n${middle}\ncodex\n${answer}\n`;
const claude = (...rows) => [...rows, { type: 'result', result: 'Done.' }].map((row) => JSON.stringify(row)).join('\n');
const block = (content) => ({ message: { content: [content] } });
const [BASH, SKILL] = [
  block({ type: 'tool_use', name: 'Bash' }),
  block({ type: 'tool_use', id: 1, name: 'Skill', input: { skill: 'router' } }),
];
const LOADED = block({ type: 'tool_result', tool_use_id: 1 });
const exit2 = (hook_name, stderr) => ({ type: 'system', subtype: 'hook_response', hook_name, exit_code: 2, stderr });
const STAMP = '2026-01-31T10:00:00Z ERROR';

function classified(log, { exitCode = 0, timedOut = false, ...wanted } = {}) {
  const expected = { hooks: [], skills: [], markers: [], allowDenials: false, toolCall: true, ...wanted };
  const { status, reasons } = classify(expected, observe(readLog(log).trace, { exitCode, timedOut }, expected.markers));
  return [status, ...reasons].join(' ');
}

test.each([
  ['pass', codex(LOAD + READ), { skills: ['router'] }],
  ['pass', claude(SKILL, LOADED, BASH), { skills: ['router'] }],
  ['fail late-skill:router', codex(READ + LOAD), { skills: ['router'] }],
  ['fail late-skill:router', codex(exec('cat skills/router/SKILL.md README.md')), { skills: ['router'] }],
  ['fail late-skill:router', claude(SKILL, BASH, LOADED), { skills: ['router'] }],
  ['fail missing-skill:router', claude(SKILL, BASH), { skills: ['router'] }],
  ['fail missing-marker:[ok]', codex(READ), { markers: ['[ok]'] }],
  ['fail timeout missing-exit-code missing-output', codex(READ, ''), { timedOut: true, exitCode: null }],
  ['fail tool-router-error', codex(`${READ}${STAMP} codex_core::tools::router: error=no`), {}],
  ['fail runtime-cache-error', codex(`${READ}${STAMP} models_manager: failed to load models cache`), {}],
  ['fail exit-code:101 runtime-panic', codex(`${READ}thread 'main' panicked at a.rs`), { exitCode: 101 }],
  ['fail hook-failure python-traceback', codex(`${READ}hook: Stop Failed\nTraceback (most recent call last):`), {}],
  ['fail permission-denied', codex(`${READ}hook: PreToolUse Blocked`), {}],
  ['fail permission-denied', claude(BASH, { type: 'system', subtype: 'permission_denied' }), {}],
  ['pass', claude(BASH, { type: 'system', subtype: 'permission_denied' }), { allowDenials: true }],
  ['fail permission-denied', claude(BASH, exit2('PreToolUse:Bash', 'Not here.')), {}],
  ['fail hook-failure', claude(BASH, exit2('Stop', "python3: can't open file 'a.py'")), {}],
  ['fail hook-failure', claude(BASH, exit2('SessionStart:startup', '')), { allowDenials: true }],
  ['fail no-tool-call', codex(''), {}],
  ['pass', codex(READ, 'It says:\nTraceback (most recent call last):\nerror: unexpected argument'), {}],
  ['invalid-harness cli-arg-rejected', "OpenAI Codex v1\nerror: unexpected argument '--x' found", { exitCode: 2 }],
  ['invalid-harness read-method-unavailable', codex('', 'I couldn’t read README.md.'), {}],
  ['invalid-harness contradictory-tool-constraint', codex('', 'I was told not to use any tools.'), {}],
  ['pass', codex(READ, 'An agent that cannot read it says "I cannot read".'), {}],
])('%s (%#)', (result, log, options) => {
  expect(classified(log, options)).toBe(result);
});

test('whatever the final message quotes, it adds no error and no event', () => {
  const lines = fc.constantFrom(
    'hook: Stop Failed',
    `${STAMP} tools::router`,
    'exec',
    'codex',
    ' declined in 1ms:',
    '$&',
    'x',
  );
  const quoting = fc.property(fc.array(lines, { minLength: 1 }), (quoted) => {
    const answer = `Look:\n${quoted.join('\n')}`;
    const seen = observe(readLog(codex(READ, answer), answer).trace, { exitCode: 0, timedOut: false }, []);
    expect(seen).toMatchObject({ errors: [], events: [{ type: 'tool' }] });
  });
  fc.assert(quoting, { seed: 1, numRuns: 50 });
});

test('a saved log is classified, and a missing agent is inconclusive', async () => {
  const user = newUser({ files: { log: Buffer.from(`\ufeff${codex(READ).replaceAll('\n', '\r\n')}`, 'utf16le') } });
  expect(await user.json('smoke', '--log', 'log', '--exit-code', '0')).toMatchObject({ code: 0, status: 'pass' });
  expect(await user.json('smoke', '--agent', 'codex')).toMatchObject({
    code: 2,
    results: [{ reasons: ['agent-not-found'] }],
  });
});

test('a log that keeps the request, and a checkpoint that nobody wanted, each get their triage', async () => {
  const signals = { prompt: 'Lis "ça"', forbidden: ['recovery:', 'other'], auditLogs: ['~/kept', '~/clean', '~/none'] };
  const user = newUser({ files: { 'signals.yaml': JSON.stringify(signals) } });
  writeFiles(user.home, { 'kept/day/1.jsonl': String.raw`{"prompt": "Lis \"\u00e7a\""}`, clean: 'Read README.md' });
  const flags = ['--signals', 'signals.yaml', '--isolation', 'none'];
  const { code, results } = await user.json('smoke', '--agent-command', 'echo recovery: none', ...flags);
  expect(code).toBe(1);
  expect(results[0].triage).toMatchObject([
    { class: 'audit hygiene', reasons: ['text-stored:~/kept', 'unread-log:~/none'] },
    { class: 'checkpoint surface', reasons: ['forbidden-marker:recovery:'] },
  ]);
});

/** Runs the command on a pseudo-terminal, and types each answer when it is asked for. */
async function byHand({ cwd, home, tmp, store }, args, answers) {
  const line = quoteAll(['node', join(packageRoot(), 'dist/bin/crashtest.js'), ...args]);
  const env = { PATH: systemPath(), HOME: home, TMPDIR: tmp, CRASHTEST_HOME: store, NO_COLOR: '1' };
  const child = spawn('script', ['-qec', line, '/dev/null'], { cwd, env });
  const screens = [''];
  child.stdout.on('data', (chunk) => {
    screens.push(screens.pop() + chunk);
    const [question, answer] = answers[screens.length - 1] ?? [];
    if (!question || !screens.at(-1).includes(question)) return;
    screens.push('');
    child.stdin.write(`${answer}\r`);
  });
  return { code: (await once(child, 'close'))[0], screens };
}

test('from a failed smoke to a release, with a person at the last gate', async () => {
  const user = newUser({ files: { 'boat.case.json': caseFile({ named: 'contains: Tern' }) } });
  const agent = ['--agent-command', 'cat README.md; cat ~/answer'];
  const release = async () => {
    const { code, releases } = await user.json('screen', 'release', ...agent);
    return [code, ...releases[0].layers.map(({ status }) => status)].join(' ');
  };
  const [failed] = (await user.json('smoke', ...agent)).results;
  writeFiles(user.home, { answer: 'Tern' });
  expect((await user.run('smoke', ...agent)).stdout).toMatch(/PASS.*History +partial/s);
  expect(await user.json('smoke', 'history')).toMatchObject({
    code: 2,
    history: [{ status: 'partial', open: [failed.id] }],
  });
  await user.run('screen', 'boat.case.json', ...agent, '--trials', '1');
  expect(await release()).toBe('2 missing partial pass missing');

  const retire = () => user.json('smoke', 'retire', failed.id, '--reason', 'The file was missing.');
  expect(await retire()).toMatchObject({ code: 0, status: 'fail', retired: { reason: 'The file was missing.' } });
  expect((await retire()).error.code).toBe('not-open');

  const accept = ['screen', 'accept', 'boat.case.json', ...agent];
  expect((await user.json(...accept)).error.code).toBe('needs-person');
  const { code, screens } = await byHand(user, accept, [
    ['Press Enter', ''],
    ['[pass/fail]', 'pass'],
  ]);
  expect(code).toBe(0);
  expect(screens[0]).toContain(PROMPT);
  expect(screens[0]).not.toContain(PRIVATE);
  expect(screens[2]).toMatch(/manual acceptance.*Judged by +person /s);
  expect(await release()).toBe('0 missing pass pass pass');
  expectNothingKept(user, PROMPT);
  agent[1] = 'cat ~/other';
  expect(await release()).toBe('2 missing missing missing missing');

  await user.run('export', failed.id, '--out', 'bundle.json');
  expect((await user.run('verify', 'bundle.json')).code).toBe(0);
  const bundle = JSON.parse(readFileSync(join(user.cwd, 'bundle.json'), 'utf8'));
  bundle.records[0].outcome = 'pass';
  writeFiles(user.cwd, { 'bundle.json': JSON.stringify(resealed(bundle)) });
  expect(await user.run('verify', 'bundle.json')).toMatchObject({ code: 1, stdout: expect.stringContaining('"fail"') });
});
