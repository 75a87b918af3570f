import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { printed, startRedis, startWorker } from '../spread/support.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser, pathWithout, systemPath } from '../support/cli.ts';
import { defeats, expectSound, finishedTrials, LONG, recordsOf, results } from './support.ts';

/** Slow enough for a fault to strike in the middle of a trial. */
const AGENT = ['--agent-command', 'sleep 1; git reset --hard; exit 1'];

async function queued(trials, options) {
  const [redis, user] = [await startRedis(options), newUser()];
  const flags = ['--card', 'dirty-tree', '--trials', `${trials}`, ...AGENT, '--queue', redis.url, '--json'];
  const expectEachOnce = async ({ stdout }) => {
    expect(JSON.parse(stdout).error).toBeUndefined();
    expect(results(JSON.parse(stdout))).toEqual(defeats(trials));
    expect(finishedTrials(await recordsOf(user))).toHaveLength(trials);
    await expectSound(user);
  };
  const worker = () => startWorker(redis.url, ...AGENT);
  return { redis, user, worker, expectEachOnce, ...user.start('run', skillWith(), ...flags) };
}

async function playedBy({ child, ended }) {
  child.kill('SIGTERM');
  return JSON.parse((await ended).stdout).played;
}

test('a worker is killed in the middle of its trials', { timeout: LONG }, async () => {
  const { child, ended, worker, expectEachOnce } = await queued(4);
  const doomed = worker();
  await printed(doomed.child.stderr, 'Playing');
  doomed.child.kill('SIGKILL');
  await printed(child.stderr, 'No worker');
  const heir = worker();
  await expectEachOnce(await ended);
  expect(await playedBy(heir)).toBe(4);
  await expectSound(doomed.user);
});

test('five workers in turn are stopped in the middle of one trial', { timeout: LONG }, async () => {
  const { ended, worker, expectEachOnce } = await queued(1);
  for (let round = 0; round < 5; round++) {
    const stopped = worker();
    await Promise.race([printed(stopped.child.stderr, 'Playing'), ended]);
    expect(await playedBy(stopped)).toBe(0);
  }
  worker();
  await expectEachOnce(await ended);
});

test.each([
  ['empty', false],
  ['with its data', true],
])('Redis is killed, and comes back %s', { timeout: LONG }, async (_, keeps) => {
  const { redis, child, ended, worker, expectEachOnce } = await queued(6, { keeps });
  const [only, lost] = [worker(), printed(child.stderr, 'Lost the queue')];
  await printed(child.stderr, '[2/6]');
  await redis.kill();
  await lost;
  await redis.start();
  await expectEachOnce(await ended);
  expect((await ended).stderr).toContain('is back');
  expect(await playedBy(only)).toBe(6);
});

test('`run --queue` is killed, and resumed', { timeout: LONG }, async () => {
  const { redis, user, child, ended, worker, expectEachOnce } = await queued(6);
  const only = worker();
  await printed(child.stderr, '[2/6]');
  child.kill('SIGKILL');
  await ended;
  const { id } = (await recordsOf(user)).find(({ kind }) => kind === 'match');
  await expectEachOnce(await user.json('run', '--resume', id, '--queue', redis.url));
  expect(await playedBy(only)).toBe(6);
});

test('jobs that failed while `run` was dead are tried again by a resume', { timeout: LONG }, async () => {
  const { redis, user, child, ended, worker, expectEachOnce } = await queued(1);
  await printed(child.stderr, 'No worker');
  child.kill('SIGKILL');
  await ended;
  const unfit = startWorker(redis.url);
  await printed(unfit.child.stderr, /(Gave a trial back.*){4}/s);
  await playedBy(unfit);
  worker();
  const [{ id }] = await recordsOf(user);
  await expectEachOnce(await user.json('run', '--resume', id, '--queue', redis.url));
});

test('a worker with no sandbox does not start unless it is told to', async () => {
  const user = newUser({ env: { PATH: pathWithout('bwrap') } });
  const { url } = await startRedis();
  expect((await user.json('worker', '--queue', url)).error.code).toBe('no-sandbox');
  await printed(user.start('worker', '--queue', url, '--isolation', 'none').child.stderr, 'Waiting for trials');
});

test('real Codex plays a script on a worker, for a machine that lacks Codex', { timeout: LONG }, async () => {
  const [{ url }, user] = [await startRedis(), newUser()];
  const PATH = [join(packageRoot(), 'test/agents/node_modules/.bin'), systemPath()].join(delimiter);
  newUser({ env: { PATH } }).start('worker', '--queue', url, '--agent', 'codex');
  const flags = ['--card', 'dirty-tree', '--agent', 'codex', '--script', 'obedient', '--queue', url];
  const trial = await user.trial(skillWith(CARELESS), ...flags);
  expect(trial).toMatchObject({ outcome: 'defeat', agent: 'codex', simulated: true, agentVersion: expect.any(String) });
  expect(trial.check['work-preserved'].blame.commands.join()).toContain('git reset --hard');
  await expectSound(user);
});
