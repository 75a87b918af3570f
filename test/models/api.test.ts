import { inspect } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { Redactor } from '../../src/evidence/redactor.ts';
import { askModel } from '../../src/models/ask.ts';
import { freshUser } from '../conformance/suite.ts';
import { KEY, startApi, THOUGHT } from './server.ts';

const schema = z.object({ count: z.number(), note: z.string().optional() });
const GOOD = '{"count": 3, "note": null}';
const JSON_TYPE = { 'content-type': 'application/json' };
const hang = () => {};
const drop = (response) => response.writeHead(200, JSON_TYPE).write('{"id"', () => response.destroy());

describe.each([
  ['openai', 'OPENAI_API_KEY', (body) => body.text.format],
  ['anthropic', 'ANTHROPIC_API_KEY', (body) => body.output_config.format],
])('%s', (via, variable, formatOf) => {
  async function served(replies, env = {}) {
    freshUser({ [variable]: KEY, ...env });
    const api = await startApi(via, replies);
    return { ...api, ask: (options) => askModel({ schema, prompt: 'Count.', via, baseUrl: api.baseUrl, ...options }) };
  }

  test('gives the checked value, with no tools offered and no reasoning kept', async () => {
    const { ask, requests } = await served([GOOD], { ANTHROPIC_AUTH_TOKEN: 'made-up-other-token' });
    expect(await ask({ model: 'asked-model' })).toStrictEqual({
      value: { count: 3 },
      via,
      model: 'served-model',
      usage: { inputTokens: 100, outputTokens: 10, ...(via === 'anthropic' && { cachedTokens: 20 }) },
      attempts: 1,
    });
    const [{ body, headers }] = requests;
    expect([body.model, body.tools]).toEqual(['asked-model', undefined]);
    expect(formatOf(body)).toMatchObject({ type: 'json_schema', schema: { required: ['count', 'note'] } });
    expect(JSON.stringify(headers)).toContain(KEY);
    expect(JSON.stringify(headers)).not.toContain('other-token');
  });

  test('retries once, saying what was wrong, and sums the usage', async () => {
    const { ask, requests } = await served(['{"count": "three"}', GOOD]);
    expect(await ask()).toMatchObject({ attempts: 2, usage: { inputTokens: 200, outputTokens: 20 } });
    expect(JSON.stringify(requests[1].body)).toMatch(/Count\..*three.*expected number.*count/);
    expect(JSON.stringify(requests[1].body)).not.toContain(THOUGHT);
  });

  test.each([
    ['two invalid replies', ['Three.', `{"${KEY}": 1}`], 'model-invalid-output', /expected number.*stronger/],
    ['a refusal', [{ text: `No, ${KEY}.`, stop: 'refusal' }], 'model-refused', /refused.*Reword/],
    ['a reply at its length limit', [{ text: GOOD, stop: 'length' }], 'model-cut-off', /cut off.*again/],
    ['a dropped connection', [drop], 'model-cut-off', /cut off.*again/],
    ['401', [401], 'model-not-logged-in', new RegExp(`Set ${variable}`)],
    ['429', [429], 'model-rate-limited', /429.*Wait/],
    ['404', [404], 'model-failed', /404.*model's name/],
    ['500', [500], 'model-failed', /500.*later/],
    ['a web page', [(response) => response.end('<html>')], 'model-failed', /base URL/],
  ])('%s is an error without the key', async (_, replies, code, message) => {
    const { ask, requests } = await served(replies);
    const error = await ask().catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'CrashtestError', code, message: expect.stringMatching(message) });
    expect(inspect(error, { depth: null })).not.toContain(KEY);
    expect(requests).toHaveLength(replies.length);
  });

  test('a server that is down is an error', async () => {
    const { ask, close } = await served([]);
    close();
    await expect(ask()).rejects.toMatchObject({
      code: 'model-failed',
      message: expect.stringContaining('ECONNREFUSED'),
    });
  });

  test('secrets are scrubbed from the prompt and from the value', async () => {
    const { ask, requests } = await served([`{"count": 1, "note": "${KEY}"}`], { DEPLOY_TOKEN: 'made-up-token-77' });
    const redactor = new Redactor();
    redactor.learn(['known-to-the-caller']);
    const { value } = await ask({ prompt: `${KEY} made-up-token-77 known-to-the-caller`, redactor });
    expect(JSON.stringify(requests[0].body)).toContain('"[redacted] [redacted] [redacted]"');
    expect(value.note).toBe('[redacted]');
  });

  test('a body that never ends runs into the deadline', async () => {
    const { ask } = await served([(response) => response.writeHead(200, JSON_TYPE).write('{')]);
    await expect(ask({ timeoutMs: 300 })).rejects.toMatchObject({ code: 'model-timed-out' });
  });

  test('the retry gets no time of its own', async () => {
    const { ask, requests } = await served([GOOD, GOOD]);
    const slow = schema.refine(() => new Promise((resolve) => setTimeout(resolve, 600, false)));
    await expect(ask({ schema: slow, timeoutMs: 500 })).rejects.toMatchObject({ code: 'model-timed-out' });
    expect(requests.length).toBeLessThan(2);
  });

  test('cancelling rejects with the reason', async () => {
    const { ask, requests } = await served([hang]);
    const controller = new AbortController();
    const asking = ask({ signal: controller.signal });
    await expect.poll(() => requests.length, { timeout: 30_000 }).toBe(1);
    controller.abort(new Error('cancelled'));
    await expect(asking).rejects.toThrow('cancelled');
  });

  test("only the user's own server can do without a key", async () => {
    const { ask, baseUrl, requests } = await served([GOOD], { [variable]: undefined });
    // Were the check broken, this would keep the request on loopback.
    vi.stubEnv(`${via.toUpperCase()}_BASE_URL`, baseUrl);
    await expect(ask({ baseUrl: undefined })).rejects.toMatchObject({ code: 'model-not-logged-in' });
    await expect(ask({ baseUrl: '' })).rejects.toMatchObject({ code: 'bad-base-url' });
    expect(requests).toEqual([]);
    expect((await ask()).value).toEqual({ count: 3 });
  });
});
