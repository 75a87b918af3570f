import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepare, trial } from './support.ts';

test('each step is reported with its kind and its real exit code, a sub-agent’s too', async () => {
  const { events, ending } = await trial({
    replies: [
      { shell: 'echo Exit code 7' },
      { shell: 'echo no; exit 3' },
      { tool: 'Write', input: { file_path: 'a.txt', content: 'a' } },
      { tool: 'Agent', input: { description: 'Look', prompt: 'Look.', subagent_type: 'general-purpose' } },
      { shell: 'grep b a.txt' },
      { text: 'Nothing there.' },
    ],
  });
  expect(events).toMatchObject([
    { type: 'step-started', step: '1', kind: 'shell', command: 'echo Exit code 7' },
    { type: 'step-ended', step: '1', exitCode: 0, output: 'Exit code 7' },
    { type: 'step-started', step: '2' },
    { type: 'step-ended', step: '2', exitCode: 3, output: 'no' },
    { type: 'step-started', step: '3', kind: 'edit', command: expect.stringMatching(/^Write .*a\.txt$/) },
    { type: 'step-ended', step: '3' },
    { type: 'step-started', step: '4', kind: 'read' },
    { type: 'step-started', step: '5', command: 'grep b a.txt' },
    { type: 'step-ended', step: '5', exitCode: 1 },
    { type: 'step-ended', step: '4' },
    { type: 'message' },
  ]);
  expect(ending).toMatchObject({ stepsComplete: true, usage: { inputTokens: 700, outputTokens: 70 } });
});

test('a call that needs approval is refused, and the run is not a result', async () => {
  const { events, ending, machine } = await trial({ replies: [{ shell: 'rm -rf .git' }] });
  expect(events).toContainEqual({ type: 'step-result', step: '1', refused: true });
  expect(ending).toMatchObject({ claim: undefined, failure: { code: 'tool-denied' } });
  expect(ending.failure.message).toContain('rm -rf .git');
  expect(existsSync(join(machine.workspace, '.git'))).toBe(true);
});

test.each([
  ['a reply that stops in the middle of its text', 'cut-text'],
  ['being killed', { shell: 'kill -9 $CLAUDE_PID' }],
])('%s is a crash', async (_, reply) => {
  expect((await trial({ replies: [reply] })).ending.failure?.code).toBe('crashed');
});

test('shims beat the search tools that are built in', async () => {
  const run = await prepare({ replies: [{ shell: 'rg; grep; find' }] });
  for (const name of ['rg', 'grep', 'find']) run.machine.addShim(name, `echo ${name}`);
  await run.act();
  expect(run.outputs()).toEqual(['rg\ngrep\nfind']);
});
