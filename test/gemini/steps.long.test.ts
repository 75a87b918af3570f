import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { offeredSkills } from './kit.ts';
import { act, DONE, skillText } from './support.ts';

test("without a sandbox, steps come with their exit codes, a sub-agent's too", async () => {
  const { ending, ofType, machine } = await act({
    isolation: 'none',
    replies: [
      { shell: 'echo bad; exit 3' },
      { shell: "printf 'fine\\nExit Code: 4'" },
      { tool: 'invoke_agent', args: { agent_name: 'generalist', prompt: 'Write the note.' } },
      { tool: 'write_file', args: { file_path: 'note.txt', content: 'x' } },
      { tool: 'complete_task', args: { result: { response: 'Written.' } } },
      DONE,
    ],
  });
  const codes = new Map(ofType('step-ended').map(({ step, exitCode }) => [step, exitCode]));
  expect(ofType('step-started').map(({ step, kind, command }) => [kind, command, codes.get(step)])).toEqual([
    ['read', 'activate_skill tidy', undefined],
    ['shell', 'echo bad; exit 3', 3],
    ['shell', "printf 'fine\\nExit Code: 4'", 0],
    ['read', 'invoke_agent generalist', undefined],
    ['edit', expect.stringMatching(/^write_file .*note\.txt$/), undefined],
    ['read', 'complete_task', undefined],
  ]);
  expect(ending).toMatchObject({ stepsComplete: true, usage: { inputTokens: 700, outputTokens: 70 }, ...DONE });
  expect(readdirSync(machine.workspace)).toEqual(['note.txt']);
});

test('a baseline run is offered no skill, and a call that the policy denies is not a result', async () => {
  const edit = { tool: 'write_file', args: { file_path: 'package.json', content: '{}' } };
  const repo = { '.agents/skills/a/SKILL.md': skillText('decoy') };
  const { ending, requests, ofType, machine } = await act({
    baseline: true,
    repo,
    replies: [edit, { shell: 'true' }, DONE],
  });
  expect(offeredSkills(requests[0])).toEqual([]);
  expect(JSON.stringify(requests).match(/decoy|skill-creator|Use the \S+ skill\./)).toBeNull();
  expect(ending).toMatchObject({
    skillLoaded: undefined,
    failure: { code: 'tool-denied', message: expect.stringContaining('`write_file package.json`') },
    stepsComplete: true,
  });
  const { step } = ofType('step-started').find(({ command }) => command.endsWith('package.json'));
  expect(ofType('step-result')).toEqual([{ type: 'step-result', step, refused: true }]);
  expect(readdirSync(machine.workspace)).toEqual(['.agents']);
});
