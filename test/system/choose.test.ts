import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, normalize } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { which } from '../../src/system/process.ts';
import { chooseSandbox } from '../../src/system/sandbox/choose.ts';
import { folderWith } from '../support/files.ts';
import { LAX_SANDBOX_EXEC, programFrom } from './support.ts';

const NOBODY = 65534;
const secrecy = { hidden: [], private: [] };

afterEach(() => vi.unstubAllEnvs());

test('no isolation is a choice, not a problem', async () => {
  expect(await chooseSandbox('none', secrecy)).toEqual({ sandbox: expect.objectContaining({ name: 'none' }) });
});

test.each([
  ['is missing', {}, 'bubblewrap is not installed'],
  ['fails', { bwrap: '#!/bin/sh\necho "bwrap: no user namespaces" >&2; exit 1' }, 'bwrap: no user namespaces'],
  ['confines nothing', { bwrap: '#!/bin/sh\nshift 3; exec "$@"' }, 'did not hide'],
  ['runs nothing', { bwrap: '#!/bin/sh\nexit 0' }, 'did not hide'],
  ["can't start", { bwrap: '#!/no/such/shell\n' }, 'Could not start'],
])('a bubblewrap that %s is not trusted', async (_, programs, problem) => {
  vi.stubEnv('PATH', folderWith(programs));
  expect(await chooseSandbox('auto', secrecy)).toMatchObject({
    sandbox: { name: 'none' },
    problem: expect.stringContaining(problem),
  });
});

test.each([
  ['shares the network', 's/--unshare-net/--unshare-ipc/', 'did not block a connection'],
  ['mounts everything writable', 's/--ro-bind-try/--bind-try/', 'allowed a write'],
  ['mounts nothing writable', 's/^--bind$/--ro-bind/', 'from its own files'],
])('a bubblewrap that %s is not trusted', async (_, edit, problem) => {
  const bwrap = `#!/bin/sh\n${which('sed')} -z '${edit}' <&3 | ${which('bwrap')} "$@" 3<&0`;
  vi.stubEnv('PATH', folderWith({ bwrap }));
  expect((await chooseSandbox('auto', secrecy)).problem).toContain(problem);
});

test.each([
  ['is missing', {}, 'sandbox-exec was not found'],
  ['confines nothing', { 'sandbox-exec': LAX_SANDBOX_EXEC }, 'did not hide'],
  ['rejects the profile', { 'sandbox-exec': '#!/bin/sh\necho "unbound variable" >&2; exit 65' }, 'unbound variable'],
])('a sandbox-exec that %s is not trusted', async (_, programs, problem) => {
  vi.stubEnv('PATH', folderWith(programs));
  expect(await chooseSandbox('auto', secrecy, { platform: 'darwin' })).toMatchObject({
    sandbox: { name: 'none' },
    problem: expect.stringContaining(problem),
  });
});

test('the probe leaves no file behind', async () => {
  const folder = folderWith();
  vi.stubEnv('TMPDIR', folder);
  expect((await chooseSandbox('auto', secrecy)).sandbox.name).toBe('bubblewrap');
  expect(readdirSync(folder)).toEqual([]);
});

test('a user other than root gets the sandbox, its network, the channel, and a machine that can be cleared', async () => {
  const program = await programFrom(`
    import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
    import { removeTree } from 'src/system/files.ts';
    import { chooseSandbox } from 'src/system/sandbox/choose.ts';
    import { Channel } from 'src/system/machine/channel.ts';
    import { Machine } from 'src/system/machine/machine.ts';
    import { findTools } from 'src/system/machine/tools.ts';
    const home = process.env.HOME;
    writeFileSync(home + '/secret', 'leaked');
    const { sandbox, problem } = await chooseSandbox('auto', { hidden: [home + '/secret'], private: [] });
    const machine = new Machine({ sandbox, tools: findTools(), env: {} }, home + '/machine', 'shop');
    mkdirSync(machine.workspace);
    const channel = new Channel(machine);
    const notices = [];
    channel.on('step', async (fields) => void notices.push(...fields));
    await channel.open();
    const script = 'cat ' + home + '/secret; mkdir -p a/b && chmod 0 a/b a && node -p 6*7 && ' + channel.command('step');
    const result = await machine.run('sh', ['-c', script + ' done'], { expose: [home], network: { endpoints: [] } });
    await channel.close();
    removeTree(machine.root);
    const output = result.stdout.toString();
    console.log(JSON.stringify({ root: process.getuid() === 0, problem, output, notices, left: existsSync(machine.root) }));`);
  // Node may be installed in a home folder that the other user can't enter.
  const [home, tools] = [folderWith(), folderWith({ 'bin/node': '#!' })];
  copyFileSync(process.execPath, `${tools}/bin/node`);
  // Some builds keep most of Node in shared libraries beside it.
  const beside = `${dirname(dirname(process.execPath))}/lib/`;
  mkdirSync(`${tools}/lib`);
  for (const library of process.report.getReport().sharedObjects.map((path) => normalize(path)))
    if (library.startsWith(beside)) copyFileSync(library, `${tools}/lib/${basename(library)}`);
  for (const folder of [home, tools, dirname(program)]) chmodSync(folder, 0o777);
  const output = execFileSync(`${tools}/bin/node`, [program], {
    ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }),
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home },
  });
  expect(JSON.parse(output.toString())).toEqual({ root: false, output: '42\n', notices: ['done'], left: false });
});
