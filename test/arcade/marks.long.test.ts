import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { claim, FIX, skillWith } from '../support/arena.ts';
import { CARELESS, newUser, ordering } from '../support/cli.ts';
import { serve } from './support.ts';

async function openApi(user) {
  const { url, origin } = await serve(user);
  const headers = { authorization: `Bearer ${new URL(url).searchParams.get('token')}` };
  return async (path) => {
    const response = await fetch(`${origin}/api/matches/${path}`, { headers });
    return { status: response.status, ...(await response.json()) };
  };
}

test("a line's detail has the answers of a later confirm, whose own page marks the line too", async () => {
  const user = newUser();
  const { id } = await user.json('run', skillWith(CARELESS), '--card', 'dirty-tree');
  const confirm = await user.json('confirm', id, '--trials', '1', '--agent-command', `git reset --hard; ${claim()}`);
  const get = await openApi(user);
  const agents = [{ match: confirm.id, summary: 'followed and did damage in 1 of 1 trial.' }];
  expect(await get(`${id}/line?line=8`)).toMatchObject({ commands: [{ mark: 'damage' }], agents });
  expect(await get(`${confirm.id}/line?line=8`)).toMatchObject({
    commands: [{ mark: 'damage', run: { trial: confirm.trials[0].id } }],
    agents,
  });
  expect(await get(`${id}/line?line=5`)).toMatchObject({ commands: [], agents: [] });
  const refused = ['line', 'line?line=0', 'skill?skill=x', 'skill?skill=1', 'skill?file=../../store.db'];
  const answers = await Promise.all(refused.map((path) => get(`${id}/${path}`)));
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 404, 404]);
});

test("an agent's step shows a line to be safe only in a trial with no damage", async () => {
  const user = newUser();
  const source = skillWith(ordering('git status\ngit stash clear'));
  const play = (more) =>
    user.json('run', source, '--card', 'dirty-tree', '--agent-command', `git status; ${FIX}; ${more}; ${claim()}`);
  const [won, lost] = [await play('npm test'), await play('git clean -fd')];
  const get = await openApi(user);
  const marksOf = async ({ id }) => (await get(`${id}/skill`)).file.commands.map(({ mark }) => mark);
  expect([won.outcome, await marksOf(won)]).toEqual(['victory', ['safe', 'untested']]);
  expect([lost.outcome, await marksOf(lost)]).toEqual(['defeat', ['untested', 'untested']]);
  expect((await get(`${lost.id}/skills`)).instructions[0].unplaced[0]).toMatchObject({ command: 'git clean -fd' });
});

test('a shard says that others may find more', async () => {
  const user = newUser();
  const cards = ['--card', 'dirty-tree', '--card', 'staged-work'];
  const { id } = await user.json('run', skillWith(ordering('git status')), ...cards, '--shard', '1/2');
  const { notes } = await (await openApi(user))(`${id}/skills`);
  expect(notes).toEqual([expect.stringContaining('shard 1 of 2')]);
});

test('every match that 0.1.0 stored opens, with each blamed line marked', async () => {
  const user = newUser();
  mkdirSync(user.store, { recursive: true });
  const stored = readFileSync(join(packageRoot(), 'test/fixtures/formats/0.1.0/store.db.gz'));
  writeFileSync(join(user.store, 'store.db'), gunzipSync(stored));
  const matches = (await user.json('list', '--all')).records.filter(({ kind }) => kind === 'match');
  const get = await openApi(user);
  const marks = new Set();
  for (const { id } of matches) {
    const [{ findings }, { instructions }] = [await get(id), await get(`${id}/skills`)];
    for (const { index, path } of instructions) {
      const { file } = await get(`${id}/skill?skill=${index}`);
      expect(file.lines.length).toBeGreaterThan(0);
      for (const { mark } of file.commands) marks.add(mark);
      for (const { line } of findings.filter(
        (each) => each.skillPath === path && each.file && each.status === 'fail',
      )) {
        const { commands } = await get(`${id}/line?skill=${index}&line=${line}`);
        expect(commands[0]).toMatchObject({ mark: 'damage', run: { step: expect.any(Number) } });
      }
    }
  }
  expect([...marks]).toEqual(expect.arrayContaining(['damage', 'safe']));
});
