import { expect, test } from 'vitest';
import { z } from 'zod';
import { askModel } from '../../src/models/ask.ts';
import { freshUser } from '../conformance/suite.ts';
import { folderWith } from '../support/files.ts';
import { KEY, startApi } from './server.ts';

const question = { schema: z.boolean(), prompt: 'Is it so?' };

test.each([
  ['openai', { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY }],
  ['anthropic', { ANTHROPIC_API_KEY: KEY }],
])('with no agent installed, the first key picks %s', async (via, keys) => {
  freshUser({ ...keys, PATH: folderWith() });
  const { baseUrl } = await startApi(via, ['{"value": false}']);
  expect(await askModel({ ...question, baseUrl })).toMatchObject({ value: false, via });
});

test('with no login or key, the error lists the ways', async () => {
  freshUser();
  const { baseUrl, requests } = await startApi('openai', []);
  await expect(askModel({ ...question, baseUrl })).rejects.toMatchObject({
    code: 'no-model',
    message: expect.stringMatching(/codex login.*openai: Set OPENAI_API_KEY.*anthropic: Set ANTHROPIC_API_KEY/s),
  });
  expect(requests).toEqual([]);
});

test.each([
  ['nobody', 'bad-via', /codex.*openai, anthropic/],
  ['codex', 'agent-missing', /npm install/],
])('asking through %s, which is not there, never falls back', async (via, code, message) => {
  freshUser({ OPENAI_API_KEY: KEY, PATH: folderWith() });
  const { baseUrl } = await startApi('openai', ['{"value": true}']);
  const error = { code, message: expect.stringMatching(message) };
  await expect(askModel({ ...question, via, baseUrl })).rejects.toMatchObject(error);
});
