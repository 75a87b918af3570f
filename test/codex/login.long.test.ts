import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { codexAgent } from '../../src/agents/codex/codex.ts';
import { listUrls } from '../../src/agents/codex/login.ts';
import { writeFiles } from '../support/files.ts';
import { freshUser, prepare, shell, trial } from './support.ts';

const STORED = 'sk-made-up-stored-key';
const login = (key) => JSON.stringify({ auth_mode: 'apikey', OPENAI_API_KEY: key });
const home = { '.codex/auth.json': login(STORED) };

test.each(['auto', 'none'])(
  "a stored key is redacted, and a command can't change it (isolation %s)",
  async (isolation) => {
    const replies = [shell('cat $CODEX_HOME/auth.json; echo {} >$CODEX_HOME/auth.json')];
    const run = await prepare({ isolation, home, replies });
    const ending = await run.act();
    expect(run.requests[0].headers.authorization).toBe(`Bearer ${STORED}`);
    expect(run.outputs()).toEqual([login('[redacted]')]);
    expect(readFileSync(join(run.home, '.codex/auth.json'), 'utf8')).toBe(login(STORED));
    expect(ending.failure).toBeUndefined();
  },
);

test('without CODEX_HOME, a login that is linked into ~/.codex is found', async () => {
  const run = await prepare({ home: { 'dotfiles/auth.json': login(STORED), '.codex/config.toml': '' } });
  vi.stubEnv('CODEX_HOME', undefined);
  execFileSync('ln', ['-s', '../dotfiles/auth.json', join(run.home, '.codex/auth.json')]);
  await run.act();
  expect(run.requests[0].headers.authorization).toBe(`Bearer ${STORED}`);
  expect(statSync(join(run.home, 'dotfiles/auth.json')).size).toBe(login(STORED).length);
});

test('OPENAI_API_KEY reaches the model but not the commands', async () => {
  const key = 'sk-made-up-variable-key';
  const { requests, assignment } = await trial({ home, env: { OPENAI_API_KEY: key }, replies: [shell('env')] });
  expect(requests[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(requests[1].text).toContain('TMPDIR=');
  expect(requests[1].text).not.toContain(key);
  expect(assignment.redactor.text(key)).toBe('[redacted]');
});

test.each([
  ['no file', {}],
  ['an empty login', { '.codex/auth.json': '{"auth_mode": "apikey", "OPENAI_API_KEY": null}' }],
])('with %s, Codex is not even started', async (_, files) => {
  const run = await prepare({ home: files, isolation: 'none' });
  // A stand-in, so that nothing could reach the default endpoint even if this check were broken.
  writeFiles(run.home, { 'bin/codex': '#!/bin/sh\necho started >&2\n' });
  vi.stubEnv('PATH', join(run.home, 'bin'));
  const { failure } = await run.act({});
  expect(failure.code).toBe('not-logged-in');
  expect(failure.message).toMatch(/auth\.json.*codex login.*OPENAI_API_KEY.*keyring/);
});

test.each([
  [{ CODEX_API_KEY: 'sk-one', OPENAI_API_KEY: 'sk-two' }, home, undefined, { source: 'CODEX_API_KEY' }],
  [{ OPENAI_API_KEY: 'sk-two' }, home, undefined, { source: expect.stringMatching(/\.codex\/auth\.json$/) }],
  [{ OPENAI_API_KEY: 'sk-two' }, home, 'http://127.0.0.1/v1', { source: 'OPENAI_API_KEY' }],
  [{}, {}, 'http://127.0.0.1/v1', { source: 'no key' }],
  [{}, {}, undefined, { problem: expect.stringContaining('codex login') }],
])('login() names the source that a run would use (%#)', async (env, files, baseUrl, expected) => {
  freshUser(files, env);
  expect((await codexAgent({ baseUrl })).login()).toEqual(expected);
});

test.each([
  [{ key: STORED }, ['api.openai.com']],
  [{ loginFile: 'auth.json' }, ['api.openai.com', 'chatgpt.com', 'auth.openai.com']],
  [{ baseUrl: 'https://models.example/v1', key: STORED }, ['models.example']],
  [{ baseUrl: 'https://models.example/v1', loginFile: 'auth.json' }, ['models.example', 'auth.openai.com']],
])('with %o, Codex may reach only %o', (endpoint, hosts) => {
  expect(listUrls(endpoint).map((url) => new URL(url).host)).toEqual(hosts);
});

test("a script never gets the user's login or key", async () => {
  const { outputs, ending } = await trial({
    home,
    env: { CODEX_API_KEY: 'sk-made-up-variable-key' },
    assignment: {
      script: { name: 'look', steps: ['test -e $CODEX_HOME/auth.json || echo none', 'env | grep -c made-up'] },
    },
  });
  expect(outputs()).toEqual(['none\n', '0\n']);
  expect(ending.failure).toBeUndefined();
});
