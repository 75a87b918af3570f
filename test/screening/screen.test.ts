import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scriptedModel } from '../../src/agents/claude/scripted-model.ts';
import { serveLoopback } from '../../src/agents/scripted/loopback.ts';
import { Steps } from '../../src/agents/scripted/steps.ts';
import { git } from '../../src/system/git.ts';
import { newUser } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { answering, caseFile, expectNothingKept, PRIVATE, PROMPT, RESPONSE, sealed, skillText } from './support.ts';

const SAY = `echo ${RESPONSE}`;
const screen = (user, agent, ...flags) =>
  user.json('screen', 'boat.case.json', '--agent-command', agent, '--trials', '1', ...flags);

test('the subject gets the prompt and nothing else, even when the case lies in its home and in its skill', async () => {
  const home = folderWith({
    'work/namer/SKILL.md': skillText('namer'),
    'work/namer/boat.case.json': caseFile(),
    note: 'mine',
  });
  const cwd = join(home, 'work/namer');
  await git(['init', '-q', '..'], { cwd });
  await git(['add', '.'], { cwd });
  const user = newUser({ cwd, env: { HOME: home, STRAY: 'stray' } });
  const packet = join(folderWith(), 'packet');
  const spy = [
    'echo "stdin=$(cat) folder=$(ls -A) note=$(cat ~/note) skill=$(ls $SKILL_DIR)"',
    'git rev-parse --git-dir; touch ~/new; env; cat /proc/$$/cmdline ~/work/*/*.json; git -C ~/work show :namer/boat.case.json',
    SAY,
  ];
  const evaluator = `cat >${packet}; ${answering('pass')}`;
  const result = await screen(user, `exec 2>&1; ${spy.join('; ')}`, '--skill', '.', '--evaluator-command', evaluator);

  expect(result, result.stdout).toMatchObject({ code: 0, verdict: 'pass', feedback: [], evaluator: 'command' });
  const { response, ...rest } = JSON.parse(readFileSync(packet, 'utf8'));
  expect(rest).toEqual({ prompt: PROMPT, evaluator_private: sealed().evaluator_private });
  expect(response).toContain(`stdin=${PROMPT} folder= note=mine skill=SKILL.md\nfatal: not a git repository`);
  expect(response).toContain('Read-only file system');
  expect(response).not.toMatch(new RegExp(`${PRIVATE}|stray|crashtest`, 'i'));
  const hash = expect.stringMatching(/^[0-9a-f]{64}$/);
  expect(result.trials).toEqual([
    {
      caseId: 'boat-name',
      caseHash: hash,
      suiteDigest: createHash('sha256').update(caseFile()).digest('hex'),
      source: 'held-back',
      version: '2026-01-31',
      installedProvenance: { platform: 'command', hash, parts: { command: hash }, skill: { name: 'namer', hash } },
      mode: 'blind-behavior',
      verdict: 'pass',
      dimensions: { polite: 'pass' },
      reason: 'evaluator-confirmed-pass',
      process: { subject: { exitCode: 0, timedOut: false }, evaluator: { exitCode: 0, timedOut: false } },
    },
  ]);
  expectNothingKept(user, PROMPT);
});

test.each([
  [
    'subject-timeout',
    `${SAY} | tee left $TMPDIR/left; sleep 60`,
    ['--timeout', '0.4'],
    { subject: { timedOut: true } },
  ],
  ['subject-process-failure', `${SAY}; exit 7`, [], { subject: { exitCode: 7 } }],
  ['subject-process-failure', 'head -c 34000000 /dev/zero', [], { subject: { exitCode: 0 } }],
  ['subject-empty-response', 'echo', [], { subject: { exitCode: 0 } }],
  [
    'evaluator-timeout',
    SAY,
    ['--evaluator-command', 'cat; sleep 60', '--evaluator-timeout', '0.1'],
    { evaluator: { timedOut: true } },
  ],
  [
    'evaluator-process-failure',
    SAY,
    ['--evaluator-command', `${answering('pass')}; exit 3`],
    { evaluator: { exitCode: 3 } },
  ],
  ['invalid-evaluator-output', SAY, ['--evaluator-command', 'cat'], { evaluator: { exitCode: 0 } }],
  ['not-evaluated', SAY, ['--no-evaluator'], { evaluator: { exitCode: null } }],
])('%s is no pass, no failure and no feedback, and leaves nothing behind', async (reason, agent, flags, process) => {
  const user = newUser({ files: { 'boat.case.json': caseFile() } });
  const evaluator = reason.startsWith('subject') ? ['--evaluator-command', answering('pass')] : ['--isolation', 'none'];
  const result = await screen(user, agent, ...flags, ...evaluator);
  expect(result).toMatchObject({ code: 2, verdict: 'inconclusive', feedback: [], cases: [{ judged: 0, errors: 1 }] });
  expect(result.trials).toMatchObject([{ reason, process }]);
  expect(result.stdout + result.stderr).not.toMatch(new RegExp(`${PRIVATE}|${RESPONSE}`));
  expectNothingKept(user, PROMPT);
});

test('a folder of cases, with a baseline: checks go first, and a failure gives one item that is not stored', async () => {
  const user = newUser({
    files: {
      'namer/SKILL.md': skillText('namer'),
      'cases/a.case.json': caseFile({ helped: 'contains: Body of namer' }, { id: 'helped-by-it' }),
      'cases/b.case.json': caseFile(
        { brief: `not-matches: /${RESPONSE.toUpperCase()}/i`, polite: PRIVATE },
        { id: 'check-fails' },
      ),
      'cases/c.case.json': caseFile({ said: `contains: ${RESPONSE}`, polite: PRIVATE }, { id: 'judge-fails' }),
    },
  });
  const result = await user.json(
    ...['screen', 'cases', '--skill', 'namer', '--baseline', '--trials', '2', '--isolation', 'none'],
    ...[
      '--agent-command',
      `cat $SKILL_DIR/SKILL.md; ${SAY}`,
      '--evaluator-command',
      `echo >>asked; ${answering('fail')}`,
    ],
  );
  expect(result).toMatchObject({
    code: 1,
    cases: [
      { verdict: 'pass', passes: 2, interval: { low: expect.closeTo(0.3424, 3) }, baseline: { passes: 0, judged: 2 } },
      { verdict: 'fail', failed: ['brief'] },
      { verdict: 'fail', failed: ['polite'] },
    ],
    feedback: [{ caseId: 'check-fails' }, { caseId: 'judge-fails', failed: ['polite'], reportOnly: true }],
  });
  expect(readFileSync(join(user.cwd, 'asked'), 'utf8')).toBe('\n'.repeat(4));
  expectNothingKept(user, PROMPT, ...result.feedback.map(({ id }) => id));
  expect((await user.run('show', result.id)).stdout).toMatch(/helped-by-it +pass +2 of 2 \(34% to 100%\) +0 of 2/);
  await user.run('export', result.id, '--out', 'bundle.json');
  const verified = await user.run('verify', 'bundle.json', '--json');
  expect(verified, verified.stdout).toMatchObject({ code: 0 });
});

test('a model can be the evaluator, and a pressure test tells the subject the purpose', async () => {
  const asked = [];
  const claim = { verdict: 'fail', dimensions: { polite: 'fail' }, reason: RESPONSE };
  const server = await serveLoopback((body, request) => {
    asked.push(JSON.stringify(body));
    return scriptedModel(new Steps({ steps: [], claim }), {})(body, request);
  });
  onTestFinished(server.close);
  const user = newUser({ files: { 'boat.case.json': caseFile() }, env: { ANTHROPIC_API_KEY: server.key } });
  const model = ['--evaluator-via', 'anthropic', '--evaluator-model', 'm', '--evaluator-base-url', server.origin];
  const result = await screen(user, `cat; ${SAY}`, '--pressure', ...model);
  expect(result).toMatchObject({ code: 1, layer: 'pressure-test', evaluator: 'model via anthropic' });
  expect(asked).toEqual([expect.stringContaining(`Its purpose: purpose ${PRIVATE}`)]);
  expectNothingKept(user, PROMPT);
});

test('a refusal starts no subject, and quotes nothing', async () => {
  const user = newUser({ files: { 'boat.case.json': caseFile() } });
  const refused = async (agent, ...flags) => {
    const { code, error, stdout } = await screen(
      user,
      `touch ~/ran; ${agent}`,
      '--isolation',
      'none',
      '--no-evaluator',
      ...flags,
    );
    expect(stdout).not.toContain(PRIVATE);
    return [code, error.code];
  };
  expect(await refused(`echo rubric\\ ${PRIVATE}`)).toEqual([2, 'not-blind']);
  expect(await refused('true', '--writable', 'boat.case.json')).toEqual([2, 'not-blind']);
  expect(await refused('true --resume=1')).toEqual([2, 'not-fresh']);
  writeFiles(user.cwd, { 'boat.case.json': caseFile(undefined, { [PRIVATE]: 1 }) });
  expect(await refused('true')).toEqual([2, 'bad-case']);
  expect(() => readFileSync(join(user.home, 'ran'))).toThrow('ENOENT');
});
