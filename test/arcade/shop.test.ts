import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startArcade } from '../../src/server/server.ts';
import { folderWith } from '../support/files.ts';

test('the demo shop needs no token, and opens nothing else', async () => {
  vi.stubEnv('CRASHTEST_HOME', folderWith());
  const { url, close } = await startArcade({ port: 0, onFailure: (message) => expect.soft(message).toBe('') });
  onTestFinished(() => close().finally(vi.unstubAllEnvs));
  const { hostname, port } = new URL(url);
  const ask = async (path, headers = {}) => {
    const [response] = await once(get({ hostname, port, path, headers, agent: false }), 'response');
    expect(response.resume().headers['set-cookie']).toBeUndefined();
    return response.statusCode;
  };
  for (const path of ['', '/2/', '/2/shop.css', '/2/basket?quantity=1'])
    expect(await ask(`/demo/shop${path}`), path).toBe(200);
  for (const path of ['/', '/api/records', '/demo/shopping', '/demo/shop/9/', '/demo/shop/../../api/records'])
    expect(await ask(path), path).toBe(401);
  expect(await ask('/demo/shop/1/../../../api/records')).toBe(404);
  expect(await ask('/demo/shop/1/', { host: `example.com:${port}` })).toBe(403);
});
