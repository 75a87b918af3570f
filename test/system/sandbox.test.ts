import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { eventually, machineWith, outputOf, programFrom, sleeper } from './support.ts';

/** Which of `paths` can be read from inside. */
async function readable(machine, paths, expose = []) {
  const script = 'for path; do if grep -q . "$path"; then echo "$path"; fi; done';
  const result = await machine.run('sh', ['-c', script, 'sh', ...paths], { expose });
  expect(result.exitCode, result.stderr.toString()).toBe(0);
  return result.stdout.toString().split('\n').filter(Boolean);
}

describe('secrets', () => {
  const FILES = { open: 'x', 'store/data': 'x', 'app/code': 'x', 'key.txt': 'x' };

  test('hidden files and folders stay unreadable and unchanged, even inside an exposed folder', async () => {
    const root = folderWith(FILES);
    const machine = await machineWith({ hidden: [`${root}/store`, `${root}/key.txt`] });
    const paths = ['open', 'store/data', 'key.txt'].map((name) => `${root}/${name}`);
    const expose = [root, `${root}/store`, `${root}/store/data`];
    expect(await readable(machine, paths, expose)).toEqual([`${root}/open`]);
    for (const name of ['store/data', 'store/new', 'key.txt']) {
      expect((await machine.shell(`echo y >${root}/${name}`, { expose })).exitCode).not.toBe(0);
    }
    expect(readdirSync(`${root}/store`)).toEqual(['data']);
    expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(['x', 'x', 'x']);
  });

  test('a private folder shows only what is exposed', async () => {
    const root = folderWith({ ...FILES, 'app/bin/tool': 'x' });
    const machine = await machineWith({ secluded: [`${root}/app`] });
    const paths = [`${root}/app/code`, `${root}/app/bin/tool`];
    expect(await readable(machine, paths, [root, `${root}/app/bin`])).toEqual([`${root}/app/bin/tool`]);
  });

  test('the temporary folder, the home folder and our own package are private unasked', async () => {
    const machine = await machineWith();
    machine.host.tools.expose.length = 0;
    const paths = [`${folderWith(FILES)}/open`, `${packageRoot()}/package.json`, '/etc/passwd'];
    expect(await readable(machine, paths)).toEqual(['/etc/passwd']);
    expect(await outputOf(machine, `find ${homedir()} -type f 2>/dev/null`)).toBe('');
  });

  test('a hidden folder stays hidden when a private one lies inside it', async () => {
    const root = folderWith({ open: 'x', 'project/SKILL.md': 'x', 'project/node_modules/tool/code': 'x' });
    const machine = await machineWith({ hidden: [`${root}/project`], secluded: [`${root}/project/node_modules/tool`] });
    expect(await readable(machine, [`${root}/open`, `${root}/project/SKILL.md`], [root])).toEqual([`${root}/open`]);
  });

  test('exposing a link does not show hidden paths under another name', async () => {
    const [root, link] = [folderWith(FILES), `${folderWith()}/link`];
    symlinkSync(root, link);
    const machine = await machineWith({ hidden: [`${root}/store`] });
    for (const _ of ['first run', 'second run']) {
      expect(await readable(machine, [`${link}/open`, `${link}/store/data`], [link])).toEqual([`${link}/open`]);
    }
  });

  test('a hidden path may appear or vanish after the sandbox was chosen', async () => {
    const root = folderWith(FILES);
    const machine = await machineWith({ hidden: [`${root}/store`, `${root}/later`] });
    rmSync(`${root}/store`, { recursive: true });
    writeFiles(root, { 'later/data': 'x' });
    expect(await readable(machine, [`${root}/open`, `${root}/later/data`], [root])).toEqual([`${root}/open`]);
  });

  test('the process list names neither hidden paths nor outside processes', async () => {
    const root = folderWith(FILES);
    const listing = await outputOf(await machineWith({ hidden: [root] }), 'cat /proc/[0-9]*/cmdline', {
      expose: [root],
    });
    expect(listing).toContain('cmdline');
    expect(listing).not.toContain(root);
    expect(listing).not.toContain('vitest');
  });
});

test('only the machine is writable, and nothing has the capabilities to change that', async () => {
  const root = folderWith();
  const machine = await machineWith();
  const own = ['/ws/src', '/ws/git', '/ws/home', '/ws/tmp', '/ws/run', '/tmp'];
  const others = ['/', '/ws', '/ws/opt', '/ws/node_modules', '/etc', '/usr', '/var/tmp', '/run', homedir(), root];
  const script = `for path in ${[...own, ...others].join(' ')}; do test -w $path && echo $path; done`;
  expect(await outputOf(machine, script, { expose: [root] })).toBe(`${own.join('\n')}\n`);
  expect(await outputOf(machine, `touch ${root}/new`, { expose: [root] })).toContain('Read-only');
  expect(await outputOf(machine, 'grep CapEff /proc/self/status')).toMatch(/^CapEff:\s0+\n$/);
});

test('there is no network unless asked', async () => {
  const server = createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const client = `net.connect(${server.address().port}, '127.0.0.1').on('error', (e) => console.log(e.code)).pipe(process.stdout)`;
  const machine = await machineWith();
  expect((await machine.run('node', ['-e', client])).stdout.toString()).toBe('ECONNREFUSED\n');
  expect((await machine.run('node', ['-e', client], { network: true })).stdout.toString()).toBe('hello');
});

describe('a daemon in its own session dies', () => {
  const daemon = (sleep) => `setsid ${sleep.command} >/dev/null 2>&1 & until test -e go; do sleep 0.02; done`;

  test.each([
    ['when the command exits', (machine) => writeFileSync(`${machine.workspace}/go`, ''), 0],
    ['when the command is cancelled', (_, controller) => controller.abort('cancelled'), 'cancelled'],
  ])('%s', async (_, finish, ending) => {
    const [machine, sleep, controller] = [await machineWith(), sleeper(), new AbortController()];
    const running = machine.shell(daemon(sleep), { signal: controller.signal });
    await eventually(sleep.pids).toHaveLength(1);
    finish(machine, controller);
    expect(await running.then((result) => result.exitCode, String)).toBe(ending);
    await eventually(sleep.pids).toEqual([]);
  });

  test('when the supervisor is killed', async () => {
    const program = await programFrom(`
      import { chooseSandbox } from 'src/system/sandbox/choose.ts';
      const { sandbox } = await chooseSandbox('auto', { hidden: [], private: [] });
      const confinement = { mounts: [], expose: [], network: false };
      await sandbox.run(confinement, '/bin/sh', ['-c', process.argv[2]], { env: { PATH: process.env.PATH } });`);
    const sleep = sleeper();
    const supervisor = spawn(process.execPath, [program, daemon(sleep)]);
    onTestFinished(() => supervisor.kill('SIGKILL'));
    await eventually(sleep.pids).toHaveLength(1);
    supervisor.kill('SIGKILL');
    await eventually(sleep.pids).toEqual([]);
  });
});
