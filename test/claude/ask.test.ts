import { expect, test } from 'vitest';
import { prepare, skillText } from './support.ts';

const schema = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  properties: { count: { type: 'number' } },
  required: ['count'],
};
const answer = (input) => ({ tool: 'StructuredOutput', input });

test('a question gets a structured answer, with no tools, skills or project rules', async () => {
  const repo = { 'CLAUDE.md': 'A decoy.', '.claude/skills/decoy/SKILL.md': skillText('Other.') };
  const { ask, requests, sent } = await prepare({ repo, replies: [answer({ count: 3 })] });
  expect(await ask('/usr holds how many?', schema)).toEqual({
    text: '{"count":3}',
    model: 'claude-sonnet-4-5',
    usage: { inputTokens: 100, outputTokens: 10 },
  });
  expect(requests[0].body.tools.map(({ name }) => name)).toEqual(['StructuredOutput']);
  expect(sent()).toContain('/usr holds how many?');
  expect(sent()).not.toContain('decoy');
});

test.each([
  ['prose', [{ text: 'Three.' }, { text: 'Three.' }], { text: 'Three.' }],
  ['missing the schema', Array(6).fill(answer({ count: 'x' })), { text: '' }],
])('%s is passed on', async (_, replies, expected) => {
  const { ask } = await prepare({ replies });
  expect(await ask('How many?', schema)).toMatchObject(expected);
});
