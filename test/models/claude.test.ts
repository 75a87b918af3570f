import { expect, test } from 'vitest';
import { z } from 'zod';
import { askModel } from '../../src/models/ask.ts';
import { kit } from '../claude/kit.ts';
import { freshUser } from '../conformance/suite.ts';
import { KEY, THOUGHT } from './server.ts';

const schema = z.object({ count: z.number().min(3), note: z.string().optional() });
const answer = (count) => ({ think: THOUGHT, tool: 'StructuredOutput', input: { count, note: null } });

async function served(replies) {
  const { baseUrl, requests } = await kit.startModel(replies);
  freshUser({ ANTHROPIC_BASE_URL: baseUrl }, { '.claude.json': JSON.stringify({ primaryApiKey: KEY }) });
  return { requests, asking: askModel({ schema, prompt: `Count ${KEY}.`, baseUrl, model: kit.model }) };
}

test('a logged-in Claude Code is picked, retried once and told no secret', async () => {
  const { asking, requests } = await served([answer(2), answer(3)]);
  expect(await asking).toStrictEqual({
    value: { count: 3 },
    via: 'claude',
    model: kit.model,
    usage: { inputTokens: 200, outputTokens: 20 },
    attempts: 2,
  });
  expect(JSON.stringify(requests[0].body)).toContain('Count [redacted].');
});

test.each([
  ['refusal', 'model-refused'],
  ['max_tokens', 'model-cut-off'],
])('a reply that stops for %s is an error', async (stop, code) => {
  const { asking } = await served(Array(12).fill({ text: 'I', stop }));
  await expect(asking).rejects.toMatchObject({ code });
});
