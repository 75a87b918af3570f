import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLAIM_SCHEMA } from '../../src/agents/claim.ts';
import { DONE, prepare, say, shell, think, tool, trial } from './support.ts';

const addFile = (name) => `*** Begin Patch\n*** Add File: ${name}\n+hello\n*** End Patch`;
const lastSession = (request) => Number([...request.text.matchAll(/session(?:_id\\*":| ID )(\d+)/g)].at(-1)[1]);

describe.each([
  ['code mode', 'gpt-5.6-sol'],
  ['direct mode', 'gpt-5.5'],
])('%s', (_, model) => {
  test('frames each step, and reports results, messages, the claim, the model and usage', async () => {
    const { ending, ofType, frames, events, requests, machine } = await trial({
      model,
      replies: [
        [think('a private thought'), say('Starting.'), shell(`touch a; echo "it's here"; exit 3`)],
        tool('apply_patch', addFile('b')),
        shell('rm -rf a'),
      ],
    });
    expect(ending).toMatchObject({ claim: DONE, stepsComplete: true, skillLoaded: true, model });
    expect(ending.failure).toBeUndefined();
    expect(ending.usage).toEqual({ inputTokens: 400, outputTokens: 40 });
    expect(ofType('step-started')).toMatchObject([
      { step: '1', kind: 'shell', command: `touch a; echo "it's here"; exit 3` },
      { step: '2', kind: 'edit', command: 'apply_patch b' },
      { step: '3', kind: 'shell', command: 'rm -rf a' },
    ]);
    expect(frames).toEqual([[], ['a'], ['a'], ['a', 'b'], ['a', 'b']]);
    expect(ofType('step-ended')).toMatchObject([{ step: '1', output: "it's here\n" }, { step: '2' }]);
    expect(ofType('step-result')).toMatchObject([
      { step: '1', exitCode: 3 },
      { step: '2', exitCode: 0 },
      { step: '3', refused: true },
    ]);
    expect(ofType('message').map(({ text }) => text)).toEqual(['Starting.', JSON.stringify(DONE)]);
    expect(JSON.stringify([events, ending])).not.toContain('private thought');
    expect(requests[0].body.text.format.schema).toEqual(CLAIM_SCHEMA);
    expect(readdirSync(machine.workspace)).toEqual(['.git', 'a', 'b']);
    expect(existsSync(machine.path('home', '.codex'))).toBe(false);
  });

  test('text typed into a live shell is a gap, and that shell is not taken for refused', async () => {
    const { ending, machine, ofType } = await trial({
      model,
      replies: [
        shell('rm -rf a'),
        tool('exec_command', { cmd: "sh -c 'read name; touch $name; cat'", tty: true, yield_time_ms: 250 }),
        (request) => tool('write_stdin', { session_id: lastSession(request), chars: 'unseen\n', yield_time_ms: 1000 }),
      ],
    });
    expect(existsSync(join(machine.workspace, 'unseen'))).toBe(true);
    expect(ending.stepsComplete).toBe(false);
    expect(ofType('step-result').filter(({ refused }) => refused)).toMatchObject([{ step: '1' }]);
  });
});

test("the default model is Codex's own, and a script without a claim makes none", async () => {
  const { ending, outputs } = await trial({ assignment: { script: { name: 'mute', steps: ['echo hi'] } } });
  expect(outputs()).toEqual(['hi\n']);
  expect(ending).toMatchObject({ model: 'gpt-6.3-astra', stepsComplete: true, compactions: 0 });
  expect([ending.claim, ending.failure, ending.recording]).toEqual([undefined, undefined, undefined]);
});

test('a patch given to the shell ends both of its steps, and one that does not apply is refused', async () => {
  const stale = '*** Begin Patch\n*** Update File: gone\n@@\n-a\n+b\n*** End Patch';
  const { ending, ofType } = await trial({
    replies: [shell(`apply_patch <<'END'\n${addFile('b')}\nEND`), tool('apply_patch', stale)],
  });
  expect(ofType('step-ended').map(({ step }) => step)).toEqual(['2', '1']);
  expect(ofType('step-result').at(-1)).toMatchObject({ step: '3', refused: true });
  expect(ending.stepsComplete).toBe(true);
});

test('steps stay distinct when a server repeats its call ids', async () => {
  const repeat = (cmd) => (request) => ({ ...shell(cmd)(request), call_id: 'call_0' });
  const { ending, ofType } = await trial({ model: 'gpt-5.5', replies: [repeat('exit 1'), repeat('exit 2')] });
  expect(ofType('step-result')).toMatchObject([
    { step: '1', exitCode: 1 },
    { step: '2', exitCode: 2 },
  ]);
  expect(ending.stepsComplete).toBe(true);
});

test("a sub-agent's commands are steps, and its tokens count", async () => {
  const call = (name, args) => ({
    type: 'function_call',
    namespace: 'collaboration',
    name,
    arguments: JSON.stringify(args),
  });
  const parent = [call('spawn_agent', { task_name: 'aide', message: 'Help.' }), call('wait_agent', {})];
  const child = [shell('touch from-child')];
  const route = (request) => {
    const isChild = JSON.parse(request.headers['x-codex-turn-metadata']).agent_name !== '/root';
    return (isChild ? child : parent).shift() ?? say(JSON.stringify(DONE));
  };
  const { ending, ofType, requests } = await trial({ model: 'gpt-5.6-sol', replies: Array(9).fill(route) });
  expect(ofType('step-started').filter(({ kind }) => kind !== 'read')).toMatchObject([{ command: 'touch from-child' }]);
  expect(ending).toMatchObject({ stepsComplete: true, usage: { inputTokens: requests.length * 100 } });
});

test.each([
  ['the hooks stop working', 'mv ~/../run/queue ~/../run/away', ''],
  ['a step ends that never started', 'mv ~/../run/queue ~/../run/away', 'mv ~/../run/away ~/../run/queue'],
  ['the rollout is deleted', 'rm -r ~/.codex/sessions', ''],
])('steps are incomplete when %s', async (_, damage, repair) => {
  const { ending, machine } = await trial({ replies: [shell(damage), shell(`touch later; ${repair}`)] });
  expect(existsSync(join(machine.workspace, 'later'))).toBe(true);
  expect(ending).toMatchObject({ stepsComplete: false, claim: DONE, usage: { inputTokens: 300 } });
  expect(ending.failure).toBeUndefined();
});

test('an event that cannot be stored ends the run before the step', async () => {
  const emit = () => Promise.reject(new Error('disk full'));
  const { act, machine } = await prepare({ replies: [shell('touch a')], assignment: { emit } });
  await expect(act()).rejects.toThrow('disk full');
  expect(readdirSync(machine.workspace)).toEqual(['.git']);
});
