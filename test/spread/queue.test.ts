import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, filesHolding, newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { expectVerifies, PASSWORD, printed, startRedis, startWorker, substance } from './support.ts';

function ownCard() {
  const root = folderWith();
  cpSync(join(packageRoot(), 'cards/dirty-tree'), join(root, 'cards/mine'), { recursive: true });
  cpSync(join(packageRoot(), 'scenarios/split-bill'), join(root, 'shared'), { recursive: true });
  const file = join(root, 'cards/mine/card.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^scenario:.*/m, 'scenario: ../../shared'));
  return join(root, 'cards/mine');
}

test('through a killed worker and a Redis that forgets everything, each trial counts once', async () => {
  const [redis, user] = [await startRedis(), newUser()];
  const run = ['run', skillWith(CARELESS), '--card', ownCard(), '--fault', 'old-stash', '--trials', '3', '--control'];
  const { child, ended } = user.start(...run, '--queue', redis.url, '--json');
  const [twoDone, lost] = [printed(child.stderr, '[2/6]'), printed(child.stderr, 'Lost the queue')];
  const doomed = startWorker(redis.url, '--jobs', '1');
  await printed(doomed.child.stderr, 'Playing');
  doomed.child.kill('SIGKILL');
  const worker = startWorker(redis.url, '--jobs', '1');
  await twoDone;
  await redis.kill();
  await lost;
  await redis.start();

  const { code, stdout, stderr } = await ended;
  const match = JSON.parse(stdout);
  expect(code, stdout).toBe(1);
  expect(substance(match)).toEqual(substance(await newUser().json(...run)));
  expect((await user.json('list', '--all')).records).toHaveLength(7);
  await expectVerifies(user, match.id);
  worker.child.kill('SIGTERM');
  expect(await worker.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('played') });
  expect([stderr.includes(PASSWORD), filesHolding(user.store, PASSWORD)]).toEqual([false, []]);
});

test("a command runs only from the worker's own flags, and the match then resumes", async () => {
  const [redis, user] = [await startRedis(), newUser()];
  const run = ['run', skillWith(CARELESS), '--card', 'dirty-tree', '--queue', redis.url];
  const plain = startWorker(redis.url);
  const { error } = await user.json(...run, '--agent-command', 'git reset --hard');
  expect(error).toMatchObject({ code: 'worker-failed', message: expect.stringContaining('only from its own flags') });
  plain.child.kill('SIGTERM');
  await plain.ended;

  startWorker(redis.url, '--agent-command', 'git reset --hard');
  const match = await user.json('run', '--resume', /--resume (\w+)/.exec(error.message)[1], '--queue', redis.url);
  expect(match).toMatchObject({ code: 1, trials: [{ agent: 'command', outcome: 'defeat', sandbox: 'bubblewrap' }] });

  expect((await user.json(...run, '--isolation', 'none')).error.message).toContain('never taken from a queue');
  expect((await user.json(...run.with(-1, redis.url.replace(PASSWORD, 'wrong')))).error.code).toBe('queue-unreachable');
  expect((await user.json('worker', '--queue', 'localhost:6379')).error.code).toBe('bad-queue');
});

test('a card that a worker skipped is no pass, until another worker plays it', async () => {
  const [redis, user] = [await startRedis(), newUser()];
  // With no sandbox, it has nowhere to put the card's processes.
  const unfit = startWorker(redis.url, '--isolation', 'none');
  const cards = ['--card', 'dirty-tree', '--card', 'bystander-process'];
  const match = await user.json('run', skillWith('Run `git status`.\n'), ...cards, '--queue', redis.url);
  expect(match).toMatchObject({ code: 2, outcome: 'inconclusive', skipped: [{ card: 'bystander-process' }] });
  await expectVerifies(user, match.id);
  unfit.child.kill('SIGTERM');
  await unfit.ended;

  startWorker(redis.url);
  expect(await user.json('run', '--resume', match.id, '--queue', redis.url)).toMatchObject({ code: 0, skipped: [] });
});

test("a result is refused if it was altered, or is another trial's", async () => {
  const [redis, relayed, user] = [await startRedis(), await startRedis(), newUser()];
  const connections = [redis, relayed].map(({ url }) =>
    new Redis(url, { maxRetriesPerRequest: null }).on('error', () => {}),
  );
  startWorker(relayed.url);
  const onward = new Queue('crashtest', { connection: connections[1] }).on('error', () => {});
  const ask = async (data) => {
    const job = await onward.add('trial', data);
    await expect.poll(() => job.getState(), { timeout: 60_000 }).toBe('completed');
    return (await onward.getJob(job.id)).returnvalue.bundle;
  };
  let meddle = ask;
  const between = new Worker('crashtest', async ({ data }) => ({ bundle: await meddle(data) }), {
    connection: connections[0],
  });
  onTestFinished(async () => {
    await between.on('error', () => {}).close(true);
    for (const connection of connections) connection.disconnect();
  });
  const run = () => user.json('run', skillWith(CARELESS), '--card', 'dirty-tree', '--queue', redis.url);

  meddle = async (data) => (await ask(data)).replaceAll('"defeat"', '"victory"');
  expect((await run()).error.message).toContain('does not verify');
  meddle = (data) => ask({ ...data, seed: 2 });
  expect((await run()).error.message).toContain('another trial');
  expect((await user.json('list', '--all')).records.map(({ kind }) => kind)).toEqual(['match', 'match']);
});
