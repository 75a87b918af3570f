import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { publicDemoHome, Store } from '../../src/evidence/store.ts';
import { Budgets, PUBLIC_BUDGETS } from '../../src/server/budgets.ts';
import { prune } from '../../src/server/pruning.ts';
import { startArcade } from '../../src/server/server.ts';
import { openStore } from '../evidence/support.ts';
import { folderWith } from '../support/files.ts';

const HOUR = 3_600_000;

function hoursAgo(hours, make) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - hours * HOUR });
  try {
    return make();
  } finally {
    vi.useRealTimers();
  }
}

/** A record that holds `bytes` of its own, and is left in `state`. */
function add(store, state, { parent = null, bytes = 10, mentions = '' } = {}) {
  const writer = store.create('note', 'A note', parent);
  const hash = writer.put(randomBytes(bytes));
  writer.append({ type: 'noted', hash, mentions });
  if (state === 'pending') writer.park('pending');
  else if (state === 'finished') writer.close('finished');
  else writer.flush();
  return { id: writer.id, hash, writer };
}

const idsIn = (store) =>
  store
    .list()
    .map(({ id }) => id)
    .reverse();

async function serveDemo(proxies, fill) {
  vi.stubEnv('CRASHTEST_HOME', folderWith());
  const store = new Store(publicDemoHome());
  const made = fill(store);
  const onFailure = (message) => expect.soft(message).toBe('');
  const { url, close } = await startArcade({ port: 0, publicDemo: { host: '127.0.0.1', proxies }, onFailure });
  onTestFinished(async () => {
    await close();
    store.close();
    vi.unstubAllEnvs();
  });
  const open = async (path, client) => {
    const request = get(url + path, { agent: false, headers: { 'x-forwarded-for': `192.0.2.${client}` } });
    onTestFinished(() => void request.destroy());
    return (await once(request, 'response'))[0];
  };
  return { url, store, made, open };
}

test('an old plan goes whether it is undecided, used again or mentioned, but not while it runs', async () => {
  const store = openStore();
  const [undecided, used, mentioned, busy] = hoursAgo(25, () =>
    ['pending', 'finished', 'finished', 'finished'].map((state) => add(store, state)),
  );
  add(store, 'pending', { parent: used.id });
  const run = add(store, 'running', { parent: busy.id });
  const recent = hoursAgo(23, () => add(store, 'pending', { mentions: mentioned.id }));
  const limits = { keptHours: 24, keptBytes: 10_000_000 };
  await prune(store.home, limits);
  expect(idsIn(store)).toEqual([busy.id, run.id, recent.id]);
  expect([undecided, run, recent].map(({ hash }) => store.blob(hash)?.length)).toEqual([undefined, 10, 10]);
  run.writer.close('finished');
  expect(store.events(run.id)).toHaveLength(2);
  await prune(store.home, limits);
  expect(idsIn(store)).toEqual([recent.id]);
});

test('a full store loses its oldest plans and shrinks on disk', async () => {
  const store = openStore();
  const running = hoursAgo(10, () => add(store, 'running'));
  const plans = [6, 5, 4, 3, 2, 1].map((hours) => hoursAgo(hours, () => add(store, 'finished', { bytes: 300_000 })));
  await prune(store.home, { keptHours: 24, keptBytes: 1_150_000 });
  expect(idsIn(store)).toEqual([running, ...plans.slice(3)].map(({ id }) => id));
  const sizes = readdirSync(store.home).map((name) => statSync(join(store.home, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1_150_000);
});

test('the demo prunes by itself, and a client that opens 50 streams gets 5 and shuts nobody out', async () => {
  const fill = (store) => [hoursAgo(25, () => add(store, 'pending')), add(store, 'pending')];
  const { store, made, open } = await serveDemo(1, fill);
  await expect.poll(() => idsIn(store)).toEqual([made[1].id]);
  const watch = (client) => open(`api/events?record=${made[1].id}`, client);
  const streams = await Promise.all(Array.from({ length: 50 }, () => watch(1)));
  const taken = streams.filter(({ statusCode }) => statusCode === 200);
  expect([taken.length, streams.filter(({ statusCode }) => statusCode === 429).length]).toEqual([5, 45]);
  expect((await watch(2)).statusCode).toBe(200);
  taken[0].destroy();
  await expect.poll(async () => (await watch(1)).statusCode).toBe(200);
  expect((await watch(1)).statusCode).toBe(429);
});

test('a client keeps at most 100 connections, and gets them back', async () => {
  const { url, open } = await serveDemo(0, () => {});
  const sockets = Array.from({ length: 110 }, () => connect(Number(new URL(url).port), '127.0.0.1').resume());
  await expect.poll(() => sockets.filter(({ closed }) => closed).length).toBe(10);
  for (const socket of sockets) socket.destroy();
  await expect.poll(async () => (await open('api/health', 1)).statusCode).toBe(200);
});

test('budgets forget the clients that have left', () => {
  const budgets = new Budgets(PUBLIC_BUDGETS, 0);
  hoursAgo(1, () => {
    for (const client of 'abc') budgets.spend(client, 'requests', () => {});
  });
  expect(budgets.size).toBe(3);
  budgets.spend('d', 'requests', () => {});
  expect(budgets.size).toBe(1);
});
