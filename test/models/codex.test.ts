import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { askModel } from '../../src/models/ask.ts';
import { say, startModel, think } from '../codex/model.ts';
import { codexPath } from '../codex/support.ts';
import { freshUser } from '../conformance/suite.ts';
import { pathWithout } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { KEY, THOUGHT } from './server.ts';

const schema = z.object({ count: z.number(), note: z.string().optional() });
const GOOD = say('{"count": 3, "note": null}');
const HOME = {
  '.codex/auth.json': JSON.stringify({ auth_mode: 'apikey', OPENAI_API_KEY: KEY }),
  '.codex/AGENTS.md': 'A decoy.',
  '.agents/skills/decoy/SKILL.md': '---\nname: decoy\ndescription: A decoy.\n---\nA decoy.\n',
};

async function served(replies, env = {}) {
  const home = freshUser(env, HOME);
  const scratch = folderWith();
  vi.stubEnv('TMPDIR', scratch);
  const { baseUrl, requests } = await startModel(replies);
  writeFiles(home, { '.codex/config.toml': `openai_base_url = "${baseUrl}"` });
  return { requests, scratch, ask: (options) => askModel({ schema, prompt: 'Count.', baseUrl, ...options }) };
}

test('a logged-in Codex is picked, retried once, told no secret and cleaned up after', async () => {
  const { ask, requests, scratch } = await served([say('Three.'), [think(THOUGHT), GOOD]], { ANTHROPIC_API_KEY: 'x' });
  expect(await ask({ prompt: `Count ${KEY}.`, model: 'gpt-5.6-sol' })).toStrictEqual({
    value: { count: 3 },
    via: 'codex',
    model: 'gpt-5.6-sol',
    usage: { inputTokens: 200, outputTokens: 20 },
    attempts: 2,
  });
  const [first, second] = requests;
  expect(first.headers.authorization).toBe(`Bearer ${KEY}`);
  expect(first.body.text.format).toMatchObject({ strict: true, schema: { required: ['count', 'note'] } });
  expect(first.text).toContain('Count [redacted].');
  expect(first.text).not.toMatch(/decoy|<skills_instructions>|<environment_context>/);
  expect(second.text).toMatch(/Three\..*not JSON/);
  expect(readdirSync(scratch)).toEqual([]);
});

const namesOf = (tools = []) => tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : (tool.name ?? tool.type)));

test.each([
  ['gpt-6.3-astra', ['exec', 'wait', 'send_message_to_user_async'], /disabled/],
  ['gpt-5.5', ['apply_patch'], /There are no tools here/],
])('no tool of %s can run, even with no sandbox', async (model, offered, reason) => {
  const target = folderWith();
  const cmd = `touch ${join(target, 'ran')}`;
  const patch = `*** Begin Patch\n*** Add File: ${join(target, 'patched')}\n+x\n*** End Patch`;
  const calls = [
    { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }) },
    { type: 'custom_tool_call', name: 'apply_patch', input: patch },
    { type: 'custom_tool_call', name: 'exec', input: `await tools.apply_patch(${JSON.stringify(patch)})` },
  ];
  const { ask, requests } = await served([calls, GOOD], { PATH: `${codexPath}:${pathWithout('bwrap')}` });
  expect((await ask({ via: 'codex', model })).value).toEqual({ count: 3 });
  const { tools, input } = requests[1].body;
  expect(namesOf(tools ?? input[0].tools)).toEqual(offered);
  expect(JSON.stringify(input.filter(({ output }) => output))).toMatch(reason);
  expect(readdirSync(target)).toEqual([]);
});

test.each([
  [401, 'model-not-logged-in', /401.*codex login/],
  [429, 'model-rate-limited', /429.*Wait/],
  ['length', 'model-cut-off', /cut off.*again/],
  ['filtered', 'model-refused', /refused.*Reword/],
])('%s from the model is an error', async (fault, code, message) => {
  const { ask, scratch } = await served([fault]);
  await expect(ask({ via: 'codex' })).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect(readdirSync(scratch)).toEqual([]);
});

test('a hang runs into the deadline, and leaves nothing', async () => {
  const { ask, scratch } = await served(['hang']);
  await expect(ask({ via: 'codex', timeoutMs: 1000 })).rejects.toMatchObject({ code: 'model-timed-out' });
  expect(readdirSync(scratch)).toEqual([]);
});
