import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CAREFUL, CARELESS, newUser } from '../support/cli.ts';
import { expectVerifies, substance } from './support.ts';

const skill = (name, body) => [`skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: A sample.\n---\n${body}`];
const files = Object.fromEntries([skill('bad', CARELESS), skill('good', CAREFUL)]);
const RUN = ['run', 'skills', '--card', 'dirty-tree', '--trials', '2', '--control'];

test('shards from other machines, once imported, give the report of one run', async () => {
  const whole = await newUser({ files }).json(...RUN);
  const shards = await Promise.all(
    ['1/3', '2/3', '3/3'].map(async (shard) => {
      const machine = newUser({ files });
      const { id, trials } = await machine.json(...RUN, '--shard', shard);
      await expectVerifies(machine, id);
      return { id, arms: trials.map(({ arm }) => arm).join(), bundle: join(machine.cwd, `${id}.json`) };
    }),
  );
  expect(shards.map(({ arms }) => arms)).toEqual(['skill,control,skill,control', 'skill,control', 'skill,control']);

  const user = newUser();
  await user.run('import', shards[2].bundle);
  expect(await user.json('show', shards[2].id)).toMatchObject({
    outcome: 'error',
    notices: [expect.stringContaining('shards: 1, 2')],
  });
  await user.run('import', ...shards.map(({ bundle }) => bundle));
  const joined = await user.json('show', shards[2].id);
  expect(joined.shards).toEqual(shards.map(({ id }) => id));
  expect(substance(joined)).toEqual(substance(whole));
});

test('a shard that does not exist is refused, and one with nothing in it is not applicable', async () => {
  const user = newUser({ files });
  expect(await user.json(...RUN, '--shard', '0/2')).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining('1/4') },
  });
  expect(await user.json(...RUN, '--shard', '5/5')).toMatchObject({ code: 3, trials: [] });
});
