import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request as httpRequest } from 'node:http';
import { globalAgent } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { createIssue, findIssue } from '../../src/journeys/review/github.ts';
import { askModel } from '../../src/models/ask.ts';
import { freshUser } from '../conformance/suite.ts';
import { fakeGitHub, TOKEN } from '../journeys/github.ts';
import { folderWith } from '../support/files.ts';
import { KEY, startApi } from './server.ts';
import { sourcesMatching } from './sources.ts';

/** No such name can exist, so only the proxy leads there. */
const HOST = 'api.invalid';
const PASSWORD = 'made-up-password';
const TRUE = '{"value": true}';

let certificate: { key: Buffer; cert: Buffer };

beforeEach(() => {
  const cwd = folderWith();
  const make = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=${HOST}`;
  execFileSync('openssl', make.split(' '), { cwd, stdio: 'ignore' });
  certificate = { key: readFileSync(join(cwd, 'key')), cert: readFileSync(join(cwd, 'cert')) };
  globalAgent.options.ca = certificate.cert;
});

/** A proxy with a password, which takes every request to the server at `origin`. */
async function startProxy(origin) {
  const seen = [];
  const port = Number(new URL(origin).port);
  const channel = (socket) => {
    const far = connect(port, '127.0.0.1').on('error', () => {});
    socket
      .on('error', () => {})
      .pipe(far)
      .pipe(socket);
  };
  const tls = createTlsServer(certificate, channel);
  const admits = ({ method, url, headers }) => {
    seen.push(`${method} ${url}`);
    return headers['proxy-authorization'] === `Basic ${btoa(`me:${PASSWORD}`)}`;
  };
  const server = createServer((request, response) => {
    if (!admits(request)) return response.writeHead(407).end();
    const { method, headers } = request;
    const onward = httpRequest(`${origin}${new URL(request.url).pathname}`, { method, headers }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    return request.pipe(onward);
  }).on('connect', (request, socket) => {
    if (!admits(request)) return socket.end('HTTP/1.1 407 No\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    return tls.emit('connection', socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, url: `http://me:${PASSWORD}@127.0.0.1:${server.address().port}` };
}

describe.each(['openai', 'anthropic'])('%s', (via) => {
  const prefix = via.toUpperCase();
  const ask = (options) => askModel({ via, schema: z.boolean(), prompt: 'Is it so?', ...options });

  async function served(replies) {
    const api = await startApi(via, replies);
    const proxy = await startProxy(api.baseUrl);
    freshUser({ [`${prefix}_API_KEY`]: KEY, [`${prefix}_BASE_URL`]: `https://${HOST}/own`, HTTPS_PROXY: proxy.url });
    return { ...api, ...proxy };
  }

  test("the key goes to the server in the user's variable, through their proxy", async () => {
    const { requests, seen, url } = await served([TRUE, TRUE]);
    expect((await ask()).value).toBe(true);
    expect(seen).toEqual([`CONNECT ${HOST}:443`]);
    expect(requests[0]).toMatchObject({ url: expect.stringMatching(/^\/own\//), headers: { host: HOST } });
    expect(JSON.stringify(requests[0].headers)).toContain(KEY);
    expect(requests[0].headers['proxy-authorization']).toBeUndefined();
    vi.stubEnv('HTTP_PROXY', url);
    expect((await ask({ baseUrl: `http://${HOST}` })).value).toBe(true);
    expect(seen[1]).toMatch(`POST http://${HOST}/`);
  });

  test('a server on this machine, or in NO_PROXY, is asked directly', async () => {
    const { baseUrl, seen, url } = await served([TRUE, TRUE, TRUE]);
    vi.stubEnv('HTTP_PROXY', url);
    expect((await ask({ baseUrl })).value).toBe(true);
    // The same server, under an address that does not count as loopback.
    const far = baseUrl.replace('127.0.0.1', '0.0.0.0');
    vi.stubEnv('NO_PROXY', '0.0.0.0');
    await ask({ baseUrl: far });
    expect(seen).toEqual([]);
    vi.stubEnv('NO_PROXY', 'other.invalid');
    await ask({ baseUrl: far });
    expect(seen).toHaveLength(1);
  });

  test('failures keep their meaning, and a wrong password is named but not shown', async () => {
    const cut = (response) => response.writeHead(200, { 'content-length': 99 }).write('{', () => response.destroy());
    const { url, requests } = await served([429, cut, () => {}]);
    await expect(ask()).rejects.toMatchObject({ code: 'model-rate-limited' });
    await expect(ask()).rejects.toMatchObject({ code: 'model-cut-off' });
    const controller = new AbortController();
    const asking = ask({ signal: controller.signal });
    await expect.poll(() => requests.length, { timeout: 30_000 }).toBe(3);
    controller.abort(new Error('cancelled'));
    await expect(asking).rejects.toThrow('cancelled');
    vi.stubEnv('HTTPS_PROXY', url.replace('me:', 'you:'));
    await expect(ask()).rejects.toThrow(
      /^The proxy for api\.invalid did not accept the login\. Check HTTPS_PROXY[^@]*$/,
    );
  });

  test("the server's certificate is checked", async () => {
    const { requests } = await served([TRUE]);
    await expect(ask({ baseUrl: 'https://other.invalid' })).rejects.toMatchObject({ code: 'model-failed' });
    globalAgent.options.ca = undefined;
    await expect(ask()).rejects.toMatchObject({ code: 'model-failed' });
    expect(requests).toEqual([]);
  });

  test('a redirect takes the key nowhere', async () => {
    const other = await startApi(via, [TRUE]);
    const { baseUrl } = await served([(response) => response.writeHead(307, { location: other.baseUrl }).end()]);
    await expect(ask({ baseUrl })).rejects.toMatchObject({ code: 'model-failed' });
    expect(other.requests).toEqual([]);
  });
});

test('GitHub is asked through the proxy', async () => {
  const github = await fakeGitHub();
  const html_url = 'https://invalid/acme/shop/issues/1';
  github.mishaps.push(({ create, answer }) => answer(201, Object.assign(create(), { html_url })));
  const { url, seen } = await startProxy(github.api);
  freshUser({ https_proxy: url });
  const settings = { api: `https://${HOST}`, token: TOKEN, timeoutMs: 60_000 };
  expect(await createIssue(settings, 'acme/shop', 'A title', 'A marker')).toMatchObject({ number: 1 });
  expect(await findIssue(settings, 'acme/shop', 'marker', new Date(0))).toMatchObject({ number: 1 });
  expect(seen).toEqual(Array(2).fill(`CONNECT ${HOST}:443`));
});

test('nothing else sends a request of its own', () => {
  const sending = /\b(await|return) fetch\((?!\[)|import \{[^}]*\b(request|get)\b[^}]*\} from 'node:https?'/g;
  expect([...new Set(sourcesMatching(sending))]).toEqual(['system/network/fetch.ts']);
});
