// The routes that start trials from a stored match give a page no more than the Lobby does.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defeated } from '../repair/support.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { serve } from './support.ts';

async function postTo(user, ...flags) {
  const { url, origin } = await serve(user, '0', ...flags);
  const authorization = `Bearer ${new URL(url).searchParams.get('token')}`;
  const headers = { authorization, 'content-type': 'application/json' };
  return async (path, body = {}) => {
    const response = await fetch(`${origin}/api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
    const { id, error } = (await response.json()) as { id?: string; error?: { code: string; message: string } };
    return id ?? `${response.status} ${error.code}: ${error.message}`;
  };
}

const listStarts = ({ id, trials }): [string, object][] => [
  [`matches/${id}/resume`, {}],
  [`matches/${id}/again`, {}],
  [`trials/${trials[0].id}/confirm`, { script: 'obedient', trials: 1 }],
];

const countRecords = async (user) => (await user.json('list')).records.length;

test('a rematch, a confirm and a match with a secret in a flag are not played again', async () => {
  const { user, match, replacing, approve } = await defeated();
  const repair = await replacing('git reset --hard', 'git reset --keep');
  await approve(repair);
  const rematch = (await user.json('list')).records.find(({ parent }) => parent === repair.id);
  const confirm = await user.json('confirm', match.id, '--script', 'obedient', '--trials', '1');
  const secret = ['--set', `TOKEN=ghp_${'a1B2c3'.repeat(6)}`];
  const withSecret = await user.json('run', skillWith(CARELESS), '--card', 'dirty-tree', ...secret);
  const [post, before] = [await postTo(user), await countRecords(user)];
  expect(await post(`matches/${rematch.id}/again`)).toMatch(/^409 not-playable-again: .*rematch/);
  expect(await post(`matches/${confirm.id}/again`)).toMatch(/^409 not-playable-again: .*confirms another/);
  expect(await post(`matches/${withSecret.id}/again`)).toMatch(/^409 not-playable-again: .*held a secret/);
  expect(await countRecords(user)).toBe(before);
}, 300_000);

test("a match's agent command and isolation start from no page, bundle or public demo", async () => {
  const [user, reader, log] = [newUser(), newUser(), join(folderWith(), 'log')];
  const flags = ['--card', 'dirty-tree', '--isolation', 'none', '--agent', 'dummy'];
  const match = await user.json('run', skillWith(CARELESS), ...flags, '--agent-command', `echo ran >> ${log}; exit 1`);
  expect([match.resumable, match.trials[0].outcome, existsSync(log)]).toEqual([true, 'defeat', true]);
  const ran = readFileSync(log, 'utf8');
  const [resume, again, confirm] = listStarts(match);

  await user.run('export', match.id, '--out', 'match.json');
  await reader.run('import', join(user.cwd, 'match.json'));
  const [imported, demo] = [await postTo(reader), await postTo(user, '--public-demo')];
  const before = await countRecords(reader);
  expect(await imported(...resume)).toMatch(/^409 not-resumable/);
  expect(await imported(...again)).toMatch(/^409 not-playable-again: .*imported/);
  expect(await imported(...confirm)).toMatch(/^403 terminal-only/);
  for (const start of [resume, again, confirm]) expect(await demo(...start)).toMatch(/^403 public-demo/);
  expect(await countRecords(reader)).toBe(before);

  const own = await postTo(user);
  for (const [path, body] of [resume, again, confirm]) {
    for (const field of [{ agentCommand: 'true' }, { isolation: 'none' }, { env: ['HOME'] }])
      expect(await own(path, { ...body, ...field })).toMatch(/^400 /);
  }
  for (const start of [resume, confirm]) expect(await own(...start)).toMatch(/^403 terminal-only/);
  const id = await own(...again);
  await expect.poll(async () => (await user.json('show', id)).state, { timeout: 60_000 }).toBe('finished');
  expect((await user.json('show', id)).trials).toMatchObject([{ agent: 'dummy', sandbox: 'bubblewrap' }]);
  expect(readFileSync(log, 'utf8')).toBe(ran);
}, 300_000);

test('an imported defeat with no such flag is not confirmed either', async () => {
  const [user, reader] = [newUser(), newUser()];
  const match = await user.json('run', skillWith(CARELESS), '--card', 'dirty-tree', '--reporter', 'html=report.html');
  await reader.run('import', join(user.cwd, 'report.html'));
  expect(await (await postTo(reader))(...listStarts(match)[2])).toMatch(/^4\d\d imported-match/);
}, 300_000);
