import { randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { processesWith } from '../codex/support.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';

const CARD = ['--card', 'dirty-tree'];

test('list and show give back what run printed, by the start of an id', async () => {
  const user = newUser();
  expect((await user.run('list')).stdout).toContain('Nothing is stored yet');
  const ran = await user.json('run', skillWith(CARELESS), ...CARD);
  const [trial] = ran.trials;
  expect((await user.json('list')).records).toMatchObject([
    { id: trial.id, kind: 'trial', state: 'finished' },
    { id: ran.id, kind: 'match', state: 'finished' },
  ]);
  expect(await user.json('show', ran.id.slice(0, 6))).toMatchObject({ code: 0, stdout: ran.stdout });
  expect((await user.run('show', trial.id.slice(0, 6))).stdout).toMatch(/\(simulated\).*Steps.*git reset --hard/s);
  expect((await user.run('list')).stdout).toMatch(new RegExp(`${trial.id.slice(0, 8)} +trial +defeat`));
  expect(statSync(user.store).mode & 0o077).toBe(0);
});

test('several processes can start on a new store at once', async () => {
  const user = newUser();
  const skill = skillWith(CARELESS);
  const runs = await Promise.all(['1', '2', '3'].map((seed) => user.json('run', skill, ...CARD, '--seed', seed)));
  expect(runs.map(({ outcome }) => outcome)).toEqual(['defeat', 'defeat', 'defeat']);
  expect((await user.json('list')).records.map(({ state }) => state)).toEqual(Array(6).fill('finished'));
});

/** Signals a match whose first trial has finished and whose second is hanging. */
async function cutOff(signal) {
  const MARKER = randomUUID();
  const user = newUser({ env: { MARKER } });
  const agents = ['--agent', 'dummy', '--agent-command', 'HUNG=$MARKER sleep 600', '--env', 'MARKER'];
  const { child, ended } = user.start('run', skillWith(CARELESS), ...CARD, ...agents, '--jobs', '1', '--json');
  await expect.poll(() => processesWith(`HUNG=${MARKER}`), { timeout: 60_000 }).not.toEqual([]);
  const states = async () => (await user.json('list')).records.map(({ state }) => state);
  expect(await states()).toEqual(['running', 'finished', 'running']);
  child.kill(signal);
  const result = await ended;
  await expect.poll(() => processesWith(MARKER), { timeout: 10_000 }).toEqual([]);
  return { user, result, states };
}

test('Ctrl-C cancels the trial in progress, reports the rest and clears up', async () => {
  const { user, result, states } = await cutOff('SIGINT');
  expect(readdirSync(user.tmp)).toEqual([]);
  expect(result.code).toBe(1);
  expect(JSON.parse(result.stdout).trials).toMatchObject([{ outcome: 'defeat' }, { error: { code: 'cancelled' } }]);
  expect(await states()).toEqual(['cancelled', 'finished', 'cancelled']);
});

test('after kill -9, the next command marks the trial as interrupted and clears its workspace', async () => {
  const { user, states } = await cutOff('SIGKILL');
  expect(readdirSync(user.tmp)).toHaveLength(1);
  expect(await states()).toEqual(['interrupted', 'finished', 'interrupted']);
  expect(readdirSync(user.tmp)).toEqual([]);
  const { id } = (await user.json('list')).records[2];
  const { trials } = await user.json('show', id);
  expect(trials).toMatchObject([{ outcome: 'defeat' }, { outcome: 'error', error: { code: 'interrupted' } }]);
  expect((await user.run('show', id)).stdout).toMatch(/1 defeat, 1 error, interrupted {2}/);
});
