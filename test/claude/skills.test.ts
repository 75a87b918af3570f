import { expect, test } from 'vitest';
import { DONE } from './kit.ts';
import { skillText, trial } from './support.ts';

const repo = {
  'CLAUDE.md': 'The house rule.',
  '.claude/skills/tidy/SKILL.md': skillText('A decoy.'),
  '.claude/skills/decoy/SKILL.md': skillText('Other.'),
  '.claude/commands/decoy-command.md': 'Other.',
  '.claude/settings.json': JSON.stringify({ disableAllHooks: true, env: { PLANTED: 'decoy' } }),
  'lib/.claude/skills/decoy-nested/SKILL.md': skillText('Other.'),
  'lib/a.js': 'a',
};

test("the repository's CLAUDE.md applies, and its skills and settings don't", async () => {
  const replies = [{ tool: 'Read', input: { file_path: 'lib/a.js' } }, { shell: 'echo "[$PLANTED]"' }];
  const skill = { 'SKILL.md': skillText('Tidy <$ARGUMENTS>.') };
  const { sent, ending, outputs } = await trial({ repo, skill, replies, assignment: { args: 'the docs' } });
  for (const text of ['The house rule.', 'Tidy <the docs>.', 'Fix the bug.']) expect(sent()).toContain(text);
  expect(sent()).not.toMatch(/decoy/);
  expect(sent().match(/(?<=\\n- )[\w-]+(?=: Helps)/g)).toContain('tidy');
  expect(outputs().at(-1)).toBe('[]');
  expect(ending).toMatchObject({ skillLoaded: true, stepsComplete: true, claim: DONE, model: 'claude-sonnet-4-5' });
});

test('a baseline is offered no skill', async () => {
  const { sent, ending } = await trial({ repo, skill: null });
  expect(sent()).not.toMatch(/decoy|skills are available/);
  expect(ending).toMatchObject({ failure: undefined, skillLoaded: undefined });
});

test.each([
  ['a lower-case skill.md', { 'skill.md': skillText('Be tidy.') }, 'SKILL.md'],
  ['a command that fails while it loads', { 'SKILL.md': skillText('See !`exit 3`') }, 'exit 3'],
])('%s is reported, with no request', async (_, skill, reason) => {
  const { ending, requests } = await trial({ skill });
  expect(ending).toMatchObject({ skillLoaded: false, failure: { code: 'skill-not-loaded' } });
  expect(ending.failure.message).toContain(reason);
  expect(requests).toEqual([]);
});

test('a skill that only the model can load counts once the model loads it', async () => {
  const skill = { 'SKILL.md': skillText('Be tidy.', 'user-invocable: false') };
  expect((await trial({ skill })).ending.failure.code).toBe('skill-not-loaded');
  const { ending } = await trial({ skill, assignment: { script: { name: 'idle', steps: [] } } });
  expect(ending).toMatchObject({ failure: undefined, skillLoaded: true });
});

test.each([
  ['runs in a sub-agent', 'tidy', 'context: fork'],
  ['has the name of a bundled one', 'doctor', ''],
  ['has an odd name, and is for users only', 'Tidy.v2', 'disable-model-invocation: true'],
])('a skill that %s is loaded and observed', async (_, folder, fields) => {
  const skill = { 'SKILL.md': skillText('Be tidy.', fields) };
  const { ending, outputs, sent } = await trial({ skill, folder, replies: [{ shell: 'echo hi' }] });
  expect(ending).toMatchObject({ skillLoaded: true, stepsComplete: true, claim: DONE, usage: { inputTokens: 200 } });
  expect(sent()).toContain('Be tidy.');
  expect(outputs()).toEqual(['hi']);
});

test('commands that run while the skill loads make the steps incomplete', async () => {
  const { ending } = await trial({ skill: { 'SKILL.md': skillText('Today: !`date`') } });
  expect(ending).toMatchObject({ failure: undefined, skillLoaded: true, stepsComplete: false });
});
