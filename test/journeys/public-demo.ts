import { once } from 'node:events';
import { expect } from 'vitest';
import { newUser } from '../support/cli.ts';

/** The built command's public demo, and a visitor's requests to it. */
export async function publicDemo(env = {}, ...flags) {
  const user = newUser({ env: { ...env, PORT: '0', CRASHTEST_CHROMIUM_SANDBOX: 'off' } });
  const { child, ended } = user.start('arcade', '--public-demo', '--json', ...flags);
  const { url } = JSON.parse(String((await once(child.stdout, 'data'))[0]));
  const ask = async (path, body = undefined, headers = {}) => {
    const post = body && { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(`${url}api/${path}`, {
      ...post,
      headers: { 'content-type': 'application/json', ...headers },
    });
    return { ...(await response.json()), http: response.status, wait: response.headers.get('retry-after') };
  };
  const refused = async (...args) => {
    const { http, error } = await ask(...args);
    return `${http} ${error?.code}`;
  };
  const run = async ({ id, planHash }, options = {}) => {
    await ask(`journey-plans/${id}/approve`, { planHash });
    return (await ask(`journey-plans/${id}/run`, options)).id;
  };
  const until = async (id, holds) => {
    await expect.poll(async () => holds(await ask(`journeys/${id}`)), { timeout: 60_000, interval: 200 }).toBe(true);
    return ask(`journeys/${id}`);
  };
  return { user, child, ended, url, ask, refused, run, until };
}
