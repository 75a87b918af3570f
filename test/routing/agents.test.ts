import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { askModel } from '../../src/models/ask.ts';
import { freshUser } from '../conformance/suite.ts';
import { match } from '../support/arena.ts';
import { writeFiles } from '../support/files.ts';
import * as user from './users.ts';

const { OWN, STORED } = user;

/** A gateway that rejects every key. It is the user's proxy too, so a request for a vendor is noted and ends here. */
async function startGateway(env = {}) {
  const requests = [];
  const tunnels = [];
  const server = createServer((request, response) => {
    requests.push(`${request.url} ${JSON.stringify(request.headers)}`);
    request.resume().on('end', () => response.writeHead(401).end('{"error": {"code": 401, "message": "No."}}'));
  }).on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const home = freshUser({ HTTPS_PROXY: url, HTTP_PROXY: url, ...env });
  return { url, home, requests, tunnels };
}

const play = (agent, options) => match({ cards: ['dirty-tree'], agents: [agent], ...options });

test.each([
  ['codex', (url) => ({ ...user.codexKey, ...user.codexConfig(`openai_base_url = "${url}/own"`) }), /^\/own\//],
  [
    'codex',
    (url) => ({
      ...user.codexProvider(`${url}/own`, 'env_key = "OWN_KEY"\nquery_params = { "api.version" = "1" }'),
      '.codex/.env': `OWN_KEY=${STORED}`,
    }),
    /^\/own\/responses\?api\.version=1/,
  ],
  [
    'claude',
    (url) => ({ ...user.claudePlan, '.claude.json': JSON.stringify({ env: { ANTHROPIC_BASE_URL: `${url}/own` } }) }),
    /^\/own\/v1\/messages/,
  ],
  ['gemini', (url) => user.geminiEnv(`GEMINI_API_KEY=${STORED}\nGOOGLE_GEMINI_BASE_URL=${url}/own`), /^\/own\/v1beta/],
  [
    'opencode',
    (url) => ({
      ...user.opencodeLogins({ company: { type: 'api', key: STORED } }),
      ...user.opencodeConfig({ model: 'company/m', provider: { company: { options: { baseURL: `${url}/own` } } } }),
    }),
    /^\/own\/chat\/completions/,
  ],
])("the real %s sends a stored key to the user's gateway, and to no vendor (%#)", async (agent, filesFor, path) => {
  const { url, home, requests, tunnels } = await startGateway();
  writeFiles(home, filesFor(url));
  await play(agent, agent === 'gemini' ? { model: 'gemini-2.5-pro' } : {});
  expect(requests.filter((request) => request.includes(STORED))).toContainEqual(expect.stringMatching(path));
  expect(tunnels).toEqual([]);
});

test.each([
  ['codex', user.codexKey],
  ['claude', user.claudePlan],
])('the real %s sends no stored login to --base-url', async (agent, files) => {
  const { url, home, requests } = await startGateway();
  writeFiles(home, files);
  await play(agent, { baseUrl: url });
  expect(requests.length).toBeGreaterThan(0);
  expect(requests.join()).not.toContain(STORED);
});

test('a config that cannot be parsed stops the match and says why, and a script still runs', async () => {
  const { home, tunnels } = await startGateway();
  writeFiles(home, { ...user.codexKey, ...user.codexConfig('openai_base_url = http://gateway') });
  const { trials } = await play('codex');
  expect(trials[0].error).toMatchObject({ code: 'not-logged-in', message: expect.stringMatching(/can't be parsed/) });
  expect((await play('codex', { script: 'careful' })).trials[0].error).toBeFalsy();
  expect(tunnels).toEqual([]);
});

test("a question doesn't go on to the vendor with the key of a set-up that was refused", async () => {
  const { url, home, tunnels } = await startGateway();
  writeFiles(home, user.codexProvider(url, 'env_key = "OPENAI_API_KEY"\nhttp_headers = { team = "a" }'));
  vi.stubEnv('OPENAI_API_KEY', OWN);
  // Were the check broken, this would keep the request on loopback.
  vi.stubEnv('OPENAI_BASE_URL', url);
  await expect(askModel({ schema: z.boolean(), prompt: 'Is it so?' })).rejects.toMatchObject({
    code: 'no-model',
    message: expect.stringMatching(/http_headers.*--via openai/s),
  });
  expect(tunnels).toEqual([]);
});
