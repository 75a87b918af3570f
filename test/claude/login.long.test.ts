import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { claudeAgent } from '../../src/agents/claude/claude.ts';
import { writeFiles } from '../support/files.ts';
import { kit } from './kit.ts';
import { prepare, trial } from './support.ts';

const KEY = 'sk-ant-made-up-key';
const FILE = '.claude/.credentials.json';
const LOGIN = { accessToken: KEY, refreshToken: 'made-up-refresh', expiresAt: 4e12, scopes: ['user:inference'] };
const home = { [FILE]: JSON.stringify({ claudeAiOauth: LOGIN }) };

test.each(['auto', 'none'])(
  "the login is redacted, and a command can't change it (isolation %s)",
  async (isolation) => {
    const replies = [{ shell: `cat ~/${FILE}; rm ~/${FILE}; ls "$TMPDIR"` }];
    const run = await prepare({ isolation, home, replies });
    await run.act();
    expect(run.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(run.outputs()[0]).toMatch(/"accessToken":"\[redacted]","refreshToken":"".*claude-\d+/s);
    expect(readFileSync(join(run.home, FILE), 'utf8')).toBe(home[FILE]);
  },
);

test.each([
  ['ANTHROPIC_API_KEY', { env: { ANTHROPIC_API_KEY: KEY } }, { 'x-api-key': KEY }],
  ['CLAUDE_CODE_OAUTH_TOKEN', { env: { CLAUDE_CODE_OAUTH_TOKEN: KEY } }, { authorization: `Bearer ${KEY}` }],
  [
    'a token in the settings',
    { home: { '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_AUTH_TOKEN: KEY } }) } },
    { authorization: `Bearer ${KEY}` },
  ],
  ['a Console login', { home: { '.claude.json': JSON.stringify({ primaryApiKey: KEY }) } }, { 'x-api-key': KEY }],
])('%s reaches the model but not the commands', async (_, user, headers) => {
  const { requests, sent, assignment } = await trial({ ...user, replies: [{ shell: 'env' }] });
  expect(requests[0].headers).toMatchObject(headers);
  expect(sent()).toContain('TMPDIR=');
  expect(sent()).not.toContain(KEY);
  expect(assignment.redactor.text(KEY)).toBe('[redacted]');
});

test('with no login, Claude Code is not even started', async () => {
  const run = await prepare({ home: { [FILE]: '{"mcpOAuth": {}}' }, isolation: 'none' });
  // A stand-in, so that nothing could reach the default endpoint even if this check were broken.
  writeFiles(run.home, { 'bin/claude': '#!/bin/sh\necho started >&2\n' });
  chmodSync(join(run.home, 'bin/claude'), 0o755);
  vi.stubEnv('PATH', join(run.home, 'bin'));
  const agent = await claudeAgent({});
  const failure = { code: 'not-logged-in', message: agent.login().problem };
  expect(failure.message).toMatch(/\.credentials\.json.*claude auth login.*keychain/);
  expect((await agent.act(run.assignment)).failure).toEqual(failure);
  expect(await agent.ask({ ...run.assignment, prompt: 'Well?', schema: {} })).toEqual({ failure });
  writeFiles(run.home, home);
  expect(agent.login()).toEqual({ source: join(run.home, FILE) });
});

test("the user's own gateway is used, with or without /v1, and needs no key", async () => {
  const run = await prepare();
  vi.stubEnv('ANTHROPIC_BASE_URL', `${run.baseUrl}/v1/`);
  const agent = await claudeAgent({ model: kit.model });
  expect((await agent.act(run.assignment)).failure).toBeUndefined();
  expect(run.requests.map(({ url }) => url)).toEqual([expect.stringMatching(/^\/v1\/messages\b/)]);
});

test("a script never gets the user's login or key, and without a sandbox skips their proxy", async () => {
  const proxy = await kit.startModel();
  const script = { name: 'look', steps: [`test -e ~/${FILE} || echo none`, 'env | grep -c made-up'] };
  const env = { ANTHROPIC_AUTH_TOKEN: KEY };
  const { outputs, ending } = await trial({
    isolation: 'none',
    home,
    env: { ...env, HTTP_PROXY: proxy.baseUrl, HTTPS_PROXY: proxy.baseUrl },
    passed: env,
    assignment: { script },
  });
  expect(outputs()).toEqual(['none', '0']);
  expect(proxy.requests).toEqual([]);
  expect(ending.failure).toBeUndefined();
});
