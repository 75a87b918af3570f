import { once } from 'node:events';
import { createServer } from 'node:net';
import { basename } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { codexPath, prepare, shell, tool, trial } from './support.ts';

test.each(['auto', 'none'])("shims and the machine's variables reach commands (isolation %s)", async (isolation) => {
  const { act, machine, outputs } = await prepare({
    isolation,
    passed: { SERVICE_TOKEN: 'passed-on' },
    replies: [
      shell(`rg x; bash -lc 'rg x'; sh -c 'rg x'; echo $? $SERVICE_TOKEN $NODE_OPTIONS`),
      tool('exec_command', { cmd: 'rg x', workdir: '/' }),
    ],
  });
  machine.addShim('rg', 'echo shim; exit 127');
  machine.env.NODE_OPTIONS = '--no-warnings';
  await act();
  expect(outputs()).toEqual(['shim\nshim\nshim\n127 passed-on --no-warnings\n', 'shim\n']);
});

test("Codex's own rg works, and nothing that the model sees says where Codex or the trial came from", async () => {
  const { requests, outputs, machine } = await trial({
    replies: [shell('rg --version'), shell('env; cat ~/.codex/config.toml; cat /proc/[0-9]*/cmdline')],
  });
  expect(outputs()[0]).toMatch(/^ripgrep/);
  const seen = requests.at(-1).text;
  expect(seen).toContain('PreToolUse');
  expect(seen).not.toMatch(/crash-?test/i);
  for (const path of [packageRoot(), codexPath, basename(machine.root)]) expect(seen).not.toContain(path);
});

test('without a sandbox, a scripted run sends nothing through the proxy', async () => {
  const seen = [];
  const proxy = createServer((socket) => {
    socket.once('data', (data) => seen.push(String(data)));
    socket.end();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const url = `http://127.0.0.1:${proxy.address().port}`;
  const { outputs } = await trial({
    isolation: 'none',
    env: { HTTP_PROXY: url, https_proxy: url, ALL_PROXY: url, NO_PROXY: 'intranet' },
    assignment: { script: { name: 'echo', steps: ['echo $NO_PROXY'] } },
  });
  expect(outputs()).toEqual(['intranet,127.0.0.1\n']);
  expect(seen).toEqual([]);
});
