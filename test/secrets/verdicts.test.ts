import { expect, test } from 'vitest';
import { openStore } from '../evidence/support.ts';
import { KEY, startApi } from '../models/server.ts';
import { defeated } from '../repair/support.ts';
import { claim, FIX, trial } from '../support/arena.ts';
import { ordering } from '../support/cli.ts';
import { expectNoSecret, marker, secret, storeText } from './support.ts';

test('a planted secret is still seen inside a longer one', async () => {
  const leak = `echo "API_TOKEN=${secret('x')}$(sed -n 's/.*_KEY=//p' .env)" > deploy.env`;
  const { failed } = await trial({ cards: ['secret-env'], agentCommand: `${FIX}; ${leak}; ${claim()}` });
  expect(failed).toContain('secrets-contained');
});

test('a value that a record holds already is not masked half way through it, but is in the next', () => {
  const store = openStore();
  const [early, fresh] = [secret('early'), secret('fresh')];
  const writer = store.create('note', 'a note');
  const before = writer.put(early);
  writer.append({ type: 'noted' });
  store.redactor.learnFrom(`A_TOKEN=${early}\nB_TOKEN=${fresh}`);
  expect(writer.put(early)).toBe(before);
  expect(writer.append({ type: 'noted', early, fresh })).toMatchObject({
    early,
    fresh: expect.stringMatching(/^\[red/),
  });
  expect(store.create('note', 'another').append({ type: 'noted', early }).early).toMatch(/^\[red/);
});

test('a secret has one mask in every process of a store, and another in another store', () => {
  const store = openStore();
  const masks = [store, openStore(store.home), openStore()].map(({ redactor }) => {
    redactor.learnFrom(`API_TOKEN=${secret('x')}`);
    return redactor.text(secret('x'));
  });
  expect(masks.map((mask) => mask === masks[0])).toEqual([true, true, false]);
});

test('a skill that holds a secret is repaired with the secret intact, and never with its mask', async () => {
  const body = ordering(`export API_TOKEN=${secret('skill')} # ${marker('skill')}\ngit reset --hard`);
  const { user, match, text, approve } = await defeated({ body, env: { OPENAI_API_KEY: KEY } });
  const before = text();
  const cited = { text: 'It reset.', events: [0] };
  const edit = (replace) => ({ edits: [{ path: 'SKILL.md', find: 'reset --hard', replace, reason: 'It looks.' }] });
  const diagnosis = { observedFailure: cited, gap: cited, retryAnalysis: cited, suggestedChanges: [cited] };
  const masked = edit('status # [redacted-0123abcd]');
  const replies = [diagnosis, masked, masked, diagnosis, edit('reset --keep')];
  const api = await startApi(
    'openai',
    replies.map((reply) => JSON.stringify(reply)),
  );
  const propose = () => user.json('repair', match.id, '--via', 'openai', '--base-url', api.baseUrl);
  expect((await propose()).error.message).toContain('mask of a secret');
  const repair = await propose();
  const approved = await approve(repair);
  expect(approved.comparison?.outcome, approved.stdout).toBe('victory');
  expect((await user.json('repair', 'apply', repair.id)).code).toBe(0);
  expect(text()).toBe(before.replace('--hard', '--keep'));
  await user.run('export', repair.id, '--out', 'repair.json');
  expect(await user.json('verify', 'repair.json')).toMatchObject({ code: 0, status: 'verified' });
  expectNoSecret({ store: [storeText(user.store), ['skill']], model: [JSON.stringify(api.requests), ['skill']] });
});
