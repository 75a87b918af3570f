import { Redis } from 'ioredis';
import { expect, test } from 'vitest';
import { skillText, userIn } from '../ci/support.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { expectVerifies, PASSWORD, printed, startRedis, startWorker } from './support.ts';

const CARD = ['--card', 'dirty-tree'];

test('a worker refuses a password with a bare sign in it, and an agent that does not exist', async () => {
  const [{ url }, user] = [await startRedis(), newUser()];
  for (const bad of [url.replace(PASSWORD, '50%off'), `redis://${new URL(url).host}#rest@127.0.0.1`])
    expect((await user.json('worker', '--queue', bad)).error.code).toBe('bad-queue');
  expect((await user.json('worker', '--queue', url, '--agent', 'codx')).error.code).toBe('unknown-agent');
});

test('REDISS:// never falls back to plain text, and a server that says nothing is given up', async () => {
  const [plain, frozen] = [await startRedis(), await startRedis()];
  frozen.freeze();
  const results = await Promise.all(
    [plain.url.replace('redis', 'REDISS'), frozen.url].map((url) => newUser().json('worker', '--queue', url)),
  );
  expect(results.map(({ error }) => error.code)).toEqual(['queue-unreachable', 'queue-unreachable']);
  expect(results[1].error.message).toContain('did not answer');
});

test('a worker says that the server refuses its commands', async () => {
  const { url } = await startRedis();
  const admin = new Redis(url);
  await admin.acl('SETUSER', 'default', '-@scripting');
  admin.disconnect();
  expect(await printed(startWorker(url).child.stderr, 'refuses this worker')).toContain('NOPERM');
});

test('a worker on another database is not taken for one of ours', async () => {
  const { url } = await startRedis();
  await printed(startWorker(`${url}/1`).child.stderr, 'Waiting for trials');
  const { child } = newUser().start('run', skillWith(), ...CARD, '--queue', `${url}/2`);
  expect(await printed(child.stderr, 'No worker is connected')).toContain(`${new URL(url).host}/2`);
});

test("a worker's account name in a skill's name breaks neither the store nor a comparison", async () => {
  const [{ url }, user] = [await startRedis(), userIn({ 'skill/SKILL.md': skillText('madeup-git', CARELESS) })];
  newUser({ env: { USER: 'madeup', LOGNAME: 'crashtest' } }).start('worker', '--queue', url);
  const match = await user.json('run', 'skill', ...CARD, '--queue', url);
  expect(match.trials).toMatchObject([
    { skill: '[withheld-user]-git', reproduce: expect.stringMatching(/^crashtest/) },
  ]);
  expect(await user.json('verify')).toMatchObject({ code: 0, problems: [] });
  await expectVerifies(user, match.id);
  expect((await user.json('run', 'skill', ...CARD, '--compare', `${match.id}.json`)).build.status).toBe('passed');
});
