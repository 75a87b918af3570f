import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Store } from '../../src/evidence/store.ts';
import { startArcade } from '../../src/server/server.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { skillWith } from '../support/arena.ts';
import { ordering } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

async function served(home = folderWith()) {
  vi.stubEnv('CRASHTEST_HOME', home);
  const arcade = await startArcade({ port: 0, onFailure: (message) => expect.soft(message).toBe('') });
  const store = new Store(home);
  onTestFinished(async () => {
    await arcade.close();
    store.close();
    vi.unstubAllEnvs();
  });
  const { origin, port, searchParams } = new URL(arcade.url);
  const token = searchParams.get('token');
  const bearer = { authorization: `Bearer ${token}` };
  const send = async (route, headers = bearer, body = undefined) => {
    const [method, path] = route.split(' ');
    const sent = request(origin + path, { method, headers, agent: false }).end(body);
    onTestFinished(() => void sent.destroy());
    return (await once(sent, 'response'))[0];
  };
  const answer = async (...args) => {
    const response = await send(...args);
    return { status: response.statusCode, ...(await json(response)) };
  };
  const post = (path, body) =>
    answer(`POST ${path}`, { ...bearer, 'content-type': 'application/json' }, JSON.stringify(body));
  return { ...arcade, home, store, port, token, bearer, send, answer, post };
}

/** The first `count` events of a stream, each with its id. */
async function take(response, count) {
  const events = [];
  let id = '';
  for await (const line of createInterface(response)) {
    if (line.startsWith('id: ')) id = line.slice(4);
    if (line.startsWith('data: {"') && events.push({ id, ...JSON.parse(line.slice(6)) }) === count) break;
  }
  response.destroy();
  return events;
}

test('every route refuses no token, a wrong one, a foreign Host and a foreign Origin, and is documented', async () => {
  const { routes, answer, bearer, port, token, store } = await served();
  const doc = readFileSync(join(packageRoot(), 'docs/arcade.md'), 'utf8');
  expect([...doc.matchAll(/^\| `((?:GET|POST) \S+)` \|/gm)].map(([, route]) => route).sort()).toEqual(
    routes.toSorted(),
  );
  expect(routes).toContain('POST /api/matches');
  const refusals = [
    [{}, 401, 'no-token'],
    [{ authorization: 'Bearer wrong', cookie: `arcade-${port}=wrong` }, 401, 'no-token'],
    [{ ...bearer, host: `example.com:${port}` }, 403, 'foreign-host'],
    [{ ...bearer, origin: 'https://example.com' }, 403, 'foreign-origin'],
    [{ ...bearer, origin: 'null' }, 403, 'foreign-origin'],
    [{ ...bearer, 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'empty' }, 403, 'foreign-origin'],
  ];
  for (const route of routes) {
    for (const [headers, status, code] of refusals)
      expect(await answer(route, headers), route).toMatchObject({ status, error: { code } });
    expect((await answer(`${route}?token=${token}`, {})).status, route).toBe(401);
  }
  expect(store.list()).toEqual([]);
});

test('the token becomes a cookie and leaves the address, and pages carry a strict policy', async () => {
  const { send, token } = await served();
  expect((await send('GET /?token=wrong', {})).statusCode).toBe(401);
  const { headers } = await send(`GET /scoreboard?search=a&token=${token}`, {});
  expect(headers.location).toBe('/scoreboard?search=a');
  const [cookie] = headers['set-cookie'];
  expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
  const page = await send('GET /scoreboard', { cookie: cookie.split(';')[0] });
  expect(page.statusCode).toBe(200);
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.headers['content-security-policy']).not.toContain('unsafe');
});

test('large and bad bodies are refused in words, and a page can name no command', async () => {
  const { answer, post, bearer, store } = await served();
  const declaring = (path, type, bytes) =>
    answer(`POST ${path}`, { ...bearer, 'content-type': type, 'content-length': bytes });
  const tooLarge = { status: 413, error: { message: expect.stringContaining('100 MB') } };
  expect(await declaring('/api/matches', 'application/json', 2 * 2 ** 20 + 1)).toMatchObject(tooLarge);
  expect(await declaring('/api/uploads', 'application/zip', 100 * 2 ** 20 + 1)).toMatchObject(tooLarge);
  const upload = (body) => answer('POST /api/uploads', { ...bearer, 'content-type': 'application/zip' }, body);
  expect((await upload('PK'.padEnd(3 * 2 ** 20))).status).toBe(200);
  expect((await upload('Not a zip')).error.code).toBe('not-a-zip');
  expect((await answer('POST /api/matches', { ...bearer, 'content-type': 'text/plain' }, '{}')).status).toBe(415);
  for (const extra of [{ agentCommand: 'true' }, { isolation: 'none' }, { trials: 0 }]) {
    const { status, error } = await post('/api/matches', { source: skillWith(), ...extra });
    expect([status, error.message]).toEqual([400, expect.stringMatching(new RegExp(Object.keys(extra)[0], 'i'))]);
  }
  expect(await answer('GET /api/trials/abc')).toMatchObject({ status: 404, error: { code: 'unknown-record' } });
  expect(store.list()).toEqual([]);
});

test("the stream carries another connection's events, and resumes on a new server with none lost or repeated", async () => {
  const { send, store, home } = await served();
  const note = store.create('note', 'A note');
  note.append({ type: 'earlier' });
  const live = await send('GET /api/events');
  for (const type of ['one', 'two']) note.append({ type });
  const [one, two] = await take(live, 2);
  expect([one, two]).toMatchObject([{ type: 'one', record: note.id }, { type: 'two' }]);
  note.append({ type: 'three' });
  const next = await served(home);
  const resumed = await next.send('GET /api/events', { ...next.bearer, 'last-event-id': one.id });
  expect((await take(resumed, 2)).map(({ type }) => type)).toEqual(['two', 'three']);
  expect((await take(await next.send(`GET /api/events?record=${note.id}`), 1))[0].body).toEqual({ type: 'earlier' });
});

test('a match that was started here can be cancelled, once', async () => {
  const { answer, post } = await served();
  const { status, id } = await post('/api/matches', {
    source: skillWith(ordering('git status')),
    cards: ['dirty-tree'],
    trials: 1000,
  });
  expect([status, (await post(`/api/matches/${id}/cancel`, {})).status]).toEqual([202, 202]);
  await expect.poll(async () => (await answer(`GET /api/matches/${id}`)).state, { timeout: 60_000 }).toBe('cancelled');
  expect(await post(`/api/matches/${id}/cancel`, {})).toMatchObject({ status: 409, error: { code: 'not-running' } });
});
