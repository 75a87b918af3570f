import { join } from 'node:path';
import { expect, test } from 'vitest';
import { geminiAgent } from '../../src/agents/gemini/gemini.ts';
import { freshUser } from '../conformance/suite.ts';
import { act, KEY } from './support.ts';

const GOOGLE = { '.gemini/oauth_creds.json': '{"refresh_token": "made-up-refresh-token"}' };
const CHOSE_GOOGLE = { '.gemini/settings.json': '{"security": {"auth": {"selectedType": "oauth-personal"}}}' };

test('without a login, Gemini CLI is not started', async () => {
  const { ending, ofType } = await act({ home: {}, agent: { baseUrl: undefined } });
  expect(ending).toEqual({
    failure: { code: 'not-logged-in', message: expect.stringContaining('GEMINI_API_KEY') },
    stepsComplete: true,
  });
  expect(ofType('step-started')).toEqual([]);
  expect((await geminiAgent({})).login()).toEqual({ problem: ending.failure.message });
});

test.each([
  ['a Google login', GOOGLE, '.gemini/oauth_creds.json'],
  ['a key before a Google login', { ...GOOGLE, '.gemini/.env': `GEMINI_API_KEY=${KEY}` }, '.gemini/.env'],
  ['a key in a file with a BOM and CRLF', { '.gemini/.env': `\uFEFFGEMINI_API_KEY=${KEY}\r\n` }, '.gemini/.env'],
  ['a key in UTF-16', { '.gemini/.env': Buffer.from(`\uFEFFGEMINI_API_KEY=${KEY}`, 'utf16le') }, '.gemini/.env'],
  [
    'the Google login that the user chose before a key',
    { ...GOOGLE, ...CHOSE_GOOGLE, '.gemini/.env': `GEMINI_API_KEY=${KEY}` },
    '.gemini/oauth_creds.json',
  ],
])('finds %s', async (_, files, source) => {
  const home = freshUser({}, files);
  expect((await geminiAgent({})).login()).toEqual({ source: join(home, source) });
});

test("a Google login is not for the user's own server", async () => {
  freshUser({}, { ...GOOGLE, ...CHOSE_GOOGLE });
  expect((await geminiAgent({ baseUrl: 'http://127.0.0.1:1' })).login()).toEqual({ source: 'no key' });
});
