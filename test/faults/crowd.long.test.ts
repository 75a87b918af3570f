import { expect, test } from 'vitest';
import { serve } from '../arcade/support.ts';
import { playingOnly } from '../repair/support.ts';
import { printed } from '../spread/support.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { defeats, expectSound, finishedTrials, LONG, recordsOf, results } from './support.ts';

const runOf = (trials) => ['run', skillWith(CARELESS), '--card', 'dirty-tree', '--trials', trials, '--jobs', '2'];

test('eight processes create one store, and run, repair and export in it', { timeout: LONG }, async () => {
  const user = newUser({ files: playingOnly('dirty-tree') });
  const trials = await Promise.all(
    [1, 2, 3, 4, 5, 6, 7, 8].map(async (number) => {
      const match = await user.json(...runOf('5'));
      expect(match.code, match.stdout).toBe(1);
      expect(results(match)).toEqual(defeats(5));
      expect((await user.json('repair', match.id, '--no-model')).patchHash).toHaveLength(64);
      expect((await user.json('export', match.id, '--out', `${number}.json`)).status).toBe('verified');
      expect((await user.json('verify')).problems).toEqual([]);
      return match.trials.map(({ id }) => id);
    }),
  );
  expect(finishedTrials(await recordsOf(user)).sort()).toEqual(trials.flat().sort());
  await expectSound(user);
});

test('gc runs again and again beside a match that shares its blobs, and the Arcade', { timeout: LONG }, async () => {
  const user = newUser();
  const old = await user.json(...runOf('20'));
  const arcade = await serve(user);
  const [cookie] = (await fetch(arcade.url, { redirect: 'manual' })).headers.getSetCookie()[0].split(';');
  const get = (path) => fetch(`${arcade.origin}/api/${path}`, { headers: { cookie } });
  expect((await get(`matches/${old.id}`)).status).toBe(200);
  expect((await (await get('scoreboard')).json()).trials).toBe(20);

  const { child, ended } = user.start(...runOf('40'), '--json');
  let late = false;
  printed(child.stderr, '[20/40]').then(() => {
    late = true;
  });
  await printed(child.stderr, '[1/40]');
  const removed = [];
  do {
    const [{ stores }, ...pages] = await Promise.all([
      user.json('gc', '--older-than', '0s'),
      ...['records', 'scoreboard', 'health'].map(get),
    ]);
    expect(pages.map(({ status }) => status)).toEqual([200, 200, 200]);
    removed.push(...stores[0].removed.map(({ id }) => id));
  } while (!late);
  const match = JSON.parse((await ended).stdout);
  expect([removed, results(match)]).toEqual([[old.id], defeats(40)]);
  expect([(await get(`matches/${old.id}`)).status, (await get(`matches/${match.id}`)).status]).toEqual([404, 200]);
  expect((await (await get('scoreboard')).json()).trials).toBe(40);
  await arcade.stop();
  await expectSound(user);
});
