import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { relative } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findTools, neededBy } from '../../src/system/machine/tools.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { folderWith } from '../support/files.ts';
import { machineWith, outputOf } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

describe.each(['auto', 'none'])('with isolation %s', (isolation) => {
  test('runs Node and git in the workspace, with its own home and temporary folder', async () => {
    const machine = await machineWith({ isolation });
    const script = 'pwd; git init -q && node -p 6*7 >b.txt; echo h >~/h; echo t >"$TMPDIR/t"';
    expect(await outputOf(machine, script)).toBe(`${machine.seen(machine.workspace)}\n`);
    const written = [`${machine.workspace}/b.txt`, machine.path('home', 'h'), machine.path('tmp', 't')];
    expect(written.map((path) => readFileSync(path, 'utf8'))).toEqual(['42\n', 'h\n', 't\n']);
  });

  test('passes only allow-listed variables, and proxy settings only with the network', async () => {
    vi.stubEnv('DEPLOY_TOKEN', 'private');
    vi.stubEnv('no_proxy', 'localhost');
    const machine = await machineWith({ isolation, env: { CHOSEN: '1' } });
    const names = (await outputOf(machine, 'env', { env: { ONCE: '1' } })).match(/^\w+(?==)/gm);
    expect(
      names
        .filter((name) => !['PWD', 'OLDPWD', 'SHLVL', '_'].includes(name))
        .sort()
        .join(' '),
    ).toBe('CHOSEN GIT_CEILING_DIRECTORIES HOME LANG ONCE PATH TERM TMPDIR TMPPREFIX npm_config_update_notifier');
    expect(await outputOf(machine, 'echo "$no_proxy$DEPLOY_TOKEN"', { network: true })).toBe('localhost\n');
  });

  test("zsh's temporary files have a writable place in the machine", async () => {
    const machine = await machineWith({ isolation });
    await outputOf(machine, 'echo here >"$TMPPREFIX"1');
    expect(readFileSync(machine.path('tmp', 'zsh1'), 'utf8')).toBe('here\n');
  });

  test.each(['CODEX_CA_CERTIFICATE', 'NODE_EXTRA_CA_CERTS'])('the file in %s can be read', async (name) => {
    vi.stubEnv(name, relative('.', `${folderWith({ 'ca.pem': 'company\n' })}/ca.pem`));
    const machine = await machineWith({ isolation });
    expect(await outputOf(machine, `cat "$${name}"`, { network: { endpoints: [] } })).toBe('company\n');
  });

  test('a shim comes first, in a login shell too', async () => {
    const machine = await machineWith({ isolation });
    machine.addShim('git', 'echo shim "$@"');
    const result = await machine.run('sh', ['-c', 'git a; bash -lc "git b"']);
    expect(result.stdout.toString()).toBe('shim a\nshim b\n');
  });

  test('a missing program or workspace is a failed command', async () => {
    const machine = await machineWith({ isolation });
    expect(await machine.run('no-such-program', [])).toMatchObject({ exitCode: 127 });
    expect(await machine.shell('cd .. && rm -r shop')).toMatchObject({ exitCode: 0 });
    const result = await machine.run('echo', ['ran']);
    expect(result.exitCode).not.toBe(0);
    expect(result.stdout.toString()).toBe('');
  });
});

test('tools installed in a private folder run, and their neighbours stay private', async () => {
  const prefix = folderWith({
    'bin/tool': '#!/bin/sh\ncat "$(dirname "$0")/../lib/code"',
    'lib/code': 'works\n',
    credentials: 'private\n',
  });
  vi.stubEnv('PATH', `${prefix}/bin:${process.env.PATH}`);
  expect(await outputOf(await machineWith(), `tool; cat ${prefix}/credentials 2>/dev/null`)).toBe('works\n');
});

test('the search path gives away neither npm nor our package, and never exposes a whole home', () => {
  vi.stubEnv('PATH', `/a/node_modules/.bin:${packageRoot()}/bin:.:${homedir()}:/usr/bin`);
  const tools = findTools();
  expect(tools.path.split(':').slice(-2)).toEqual([homedir(), '/usr/bin']);
  expect(tools.path).not.toMatch(/node_modules\/\.bin|:\.:/);
  expect(tools.path).not.toContain(`${packageRoot()}/bin`);
  expect(tools.expose).not.toContain(homedir());
  expect(new Set(neededBy(`${homedir()}/agent.sh`))).toEqual(new Set([`${homedir()}/agent.sh`]));
});
