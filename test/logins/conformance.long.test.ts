import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { ADAPTERS } from '../../src/agents/adapters.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { agentRoute } from '../../src/models/choose.ts';
import { filesHolding } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { AGENTS, expectPlayed, newGate, newSubscriber, waitFor } from './support.ts';
import { HOUR } from './vendor.ts';

/** Starts a command, and signals it when the vendor has spent the token and not yet answered. */
async function interruptRefresh(user, args, signal) {
  const gate = newGate();
  user.vendor.onRefresh = gate.hold;
  const { child, ended } = user.start(...args);
  await gate.reached();
  child.kill(signal);
  // Longer than any CLI is given to end.
  await (signal === 'SIGKILL' ? ended : sleep(3500));
  gate.open();
  await ended;
  if (signal === 'SIGKILL') await waitFor(() => expect(existsSync(`${user.file}.lock`)).toBe(false));
}

describe.each(AGENTS)('%s', (agent) => {
  test.each([
    ['SIGINT', 'auto'],
    ['SIGKILL', 'auto'],
    ['SIGKILL', 'none'],
  ])('%s in the middle of a refresh loses nothing (isolation %s)', async (signal, isolation) => {
    const user = await newSubscriber(agent);
    await interruptRefresh(user, [...user.match(2), '--isolation', isolation], signal);
    user.expectNewest();
    expect(readdirSync(dirname(user.file))).toEqual([basename(user.file)]);
    expect(filesHolding(user.tmp, 'made-up-refresh')).toEqual([]);
  });

  test('a kill in the middle of the trials leaves the newest login, and no copy', async () => {
    const user = await newSubscriber(agent);
    const gate = newGate();
    user.vendor.onModel = gate.hold;
    const { child, ended } = user.start(...user.match(2));
    await gate.reached(2);
    const copies = () => filesHolding(user.tmp, user.vendor.issued[1].access);
    expect(copies()).toHaveLength(2);
    child.kill('SIGKILL');
    await ended;
    user.expectNewest();
    await waitFor(() => expect(copies()).toEqual([]));
  });

  test('two processes share a linked login, and a command without a sandbox overwrites only its copy', async () => {
    const user = await newSubscriber(agent);
    const real = join(folderWith(), 'login.json');
    renameSync(user.file, real);
    symlinkSync(real, user.file);
    user.vendor.onRefresh = () => sleep(2000);
    user.vendor.steps = [`sed s/made-up/spoilt/ ~/${user.path} >~/new && cat ~/new >~/${user.path}`];
    const runs = ['auto', 'none'].map((isolation) => user.json(...user.match(1), '--isolation', isolation));
    await Promise.all(runs);
    expect(new Set(user.vendor.used)).toEqual(new Set([user.vendor.issued[1].access]));
    expect(user.vendor.asked.filter((text) => text.includes('s/made-up/spoilt/')).length).toBeGreaterThanOrEqual(2);
    user.expectNewest();
    expect(lstatSync(user.file).isSymbolicLink()).toBe(true);
  });

  test('a login that the user made during the refresh is kept, and used', async () => {
    const user = await newSubscriber(agent);
    user.vendor.onRefresh = async () => user.logIn();
    expectPlayed(await user.json(...user.match(1)), 1);
    user.expectNewest();
    expect(new Set(user.vendor.used)).toEqual(new Set([user.vendor.issued[2].access]));
  });

  test.each(['auto', 'none'])('a 401 renews a token that looked fresh, once (isolation %s)', async (isolation) => {
    const user = await newSubscriber(agent, HOUR);
    user.vendor.withdraw(user.vendor.issued[0].access);
    expectPlayed(await user.json(...user.match(2), '--isolation', isolation), 2);
    user.expectNewest();
  });

  test('a revoked login stops the match, and its file is left as it was', async () => {
    const user = await newSubscriber(agent);
    const before = user.read();
    user.vendor.withdraw(user.vendor.issued[0].refresh);
    const { stopped, trials } = await user.json(...user.match(3));
    expect(stopped.code).toBe('not-logged-in');
    expect(trials[0].error.message).toContain(`${user.file} has expired, and could not be renewed.`);
    // One run of Codex tries a refused token twice.
    expect(user.vendor.sent).toHaveLength(agent === 'codex' ? 2 : 1);
    expect(user.vendor.used).toEqual([]);
    expect(user.read()).toBe(before);
  });
});

describe.each(['codex', 'claude', 'opencode'])('%s, in the middle of a trial', (agent) => {
  test("follows the user's own refresh, which withdraws the token", async () => {
    const user = await newSubscriber(agent, HOUR);
    const { vendor } = user;
    const gate = newGate();
    vendor.steps = ['true'];
    vendor.onModel = async (results) => (results === 0 ? gate.hold() : vendor.withdraw(vendor.issued[0].access));
    const running = user.json(...user.match(1));
    await gate.reached();
    user.logIn();
    await waitFor(() => expect(filesHolding(user.tmp, vendor.issued[1].access)).toHaveLength(1));
    gate.open();
    expectPlayed(await running, 1);
    user.expectNewest(0);
    expect(vendor.used.at(-1)).toBe(vendor.issued[1].access);
  });

  test('a 401 renews the login, and does not stop the match', async () => {
    const user = await newSubscriber(agent, HOUR);
    user.vendor.steps = ['true'];
    user.vendor.onModel = async (results) => results > 0 && user.vendor.withdraw(user.vendor.issued[0].access);
    const { stopped, trials } = await user.json(...user.match(1), '--retries', '0');
    expect(stopped).toBeUndefined();
    expect(trials[0].error).toMatchObject({ code: 'crashed', message: expect.stringContaining('is renewed') });
    user.expectNewest();
  });
});

test('a token that nears its end during a trial is renewed ahead, and a time-out does not lose it', async () => {
  const user = await newSubscriber('claude', HOUR);
  const [model, refresh] = [newGate(), newGate()];
  Object.assign(user.vendor, { onModel: model.hold, onRefresh: refresh.hold });
  const running = user.json(...user.match(1), '--timeout', '15');
  await model.reached();
  user.logIn(8 * 60_000);
  await refresh.reached();
  await sleep(15_000);
  refresh.open();
  expect((await running).trials[0].error.code).toBe('timed-out');
  expect(user.vendor.sent).toEqual([user.vendor.issued[1].refresh]);
  expect(user.read()).toContain(user.vendor.issued[2].refresh);
});

test("it waits for the user's own Claude Code to refresh, and clears a lock that nobody holds", async () => {
  const user = await newSubscriber('claude');
  const [theirs, abandoned] = [join(dirname(user.file), '.oauth_refresh.lock'), `${user.file}.lock`];
  for (const lock of [theirs, abandoned]) mkdirSync(lock);
  utimesSync(abandoned, 1, 1);
  const running = user.json(...user.match(1));
  await waitFor(() => expect(lstatSync(abandoned).mtimeMs).toBeGreaterThan(1000));
  await sleep(3000);
  user.logIn();
  rmSync(theirs, { recursive: true });
  expectPlayed(await running, 1);
  user.expectNewest(0);
});

describe.each(['codex', 'claude'])('%s, outside a match', (agent) => {
  const smoke = (isolation) => ['smoke', '--agent', agent, '--isolation', isolation];

  test('two questions at once renew the login once, and the redactor learns it', async () => {
    const user = await newSubscriber(agent);
    for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries({ ...user.env, HOME: user.home })) vi.stubEnv(name, value);
    const route = await agentRoute(agent, (await ADAPTERS.get(agent)({})).ask);
    const redactor = new Redactor();
    const question = { prompt: 'Well?', schema: { type: 'object' }, timeoutMs: 60_000, redactor };
    const send = () => route.send({ ...question, signal: new AbortController().signal });
    const answers = await Promise.all([send(), send()]).finally(() => vi.unstubAllEnvs());
    for (const { text } of answers) expect(text).toContain('Simulated.');
    user.expectNewest();
    expect(redactor.text(user.vendor.issued[1].refresh)).toBe('[redacted]');
  });

  test.each([
    ['an expired login', -HOUR, 'auto'],
    ['a 401', HOUR, 'auto'],
    ['a 401', HOUR, 'none'],
  ])('as installed, %s is renewed once, even through a kill (%#)', async (_, life, isolation) => {
    const user = await newSubscriber(agent, life);
    user.vendor.withdraw(user.vendor.issued[0].access);
    await interruptRefresh(user, smoke(isolation), 'SIGKILL');
    user.expectNewest();
  });

  test('as installed, a session goes on after a 401', async () => {
    const user = await newSubscriber(agent, HOUR);
    user.vendor.withdraw(user.vendor.issued[0].access);
    await user.run(...smoke('auto'));
    user.expectNewest();
    expect(user.vendor.used.at(-1)).toBe(user.vendor.issued[1].access);
  });
});
