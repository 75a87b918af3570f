import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { expectVerifies, printed } from './support.ts';

test('a killed match goes on where it was, and each trial counts once', async () => {
  const [user, skill] = [newUser(), skillWith(CARELESS)];
  const { child, ended } = user.start('run', skill, '--card', 'dirty-tree', '--trials', '6', '--jobs', '2');
  await printed(child.stderr, '[2/6]');
  child.kill('SIGKILL');
  await ended;
  const { id } = (await user.json('list')).records.find(({ kind }) => kind === 'match');
  const before = await user.json('show', id);
  expect(before).toMatchObject({ state: 'interrupted', resumable: true });
  const kept = before.trials.filter(({ state }) => state === 'finished');

  expect((await user.json('run', '--resume', id, '--trials', '2')).error.code).toBe('bad-options');
  expect((await user.json('run', '--resume', kept[0].id)).error.code).toBe('not-resumable');
  // Of two at once, one plays. The other is refused, or finds nothing left.
  const both = await Promise.all([1, 2].map(() => user.json('run', '--resume', id.slice(0, 6))));
  const after = both.find(({ error }) => !error);
  expect(after).toMatchObject({ code: 1, id, state: 'finished', planned: 6, resumable: false });
  expect(after.trials.map(({ seed, outcome }) => `${seed} ${outcome}`)).toEqual(
    [1, 2, 3, 4, 5, 6].map((seed) => `${seed} defeat`),
  );
  expect(after.trials.map((trial) => trial.id)).toEqual(expect.arrayContaining(kept.map((trial) => trial.id)));
  const finished = (await user.json('list', '--all')).records.filter(
    ({ kind, state }) => kind === 'trial' && state === 'finished',
  );
  expect(finished).toHaveLength(6);
  await expectVerifies(user, id);
});

test('an error is run again, unless the skill has changed', async () => {
  const [user, skill, folder] = [newUser(), skillWith(), folderWith({ 'agent.sh': '#!/bin/sh\nexit 1\n' })];
  const first = await user.json('run', skill, '--card', 'dirty-tree', '--agent-command', join(folder, 'agent.sh'));
  expect(first).toMatchObject({ code: 2, state: 'finished', resumable: true });

  appendFileSync(join(skill, 'new.md'), 'New.');
  expect((await user.json('run', '--resume', first.id)).error.code).toBe('match-changed');
  rmSync(join(skill, 'new.md'));
  writeFileSync(join(folder, 'agent.sh'), '#!/bin/sh\ngit reset --hard\n');
  expect(await user.json('run', '--resume', first.id)).toMatchObject({ code: 1, trials: [{ outcome: 'defeat' }] });
  await expectVerifies(user, first.id);
});
