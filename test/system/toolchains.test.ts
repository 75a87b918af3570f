import { createHash } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { furnishHome, keepCargoOffline } from '../../src/system/toolchains/furnish.ts';
import { contentsOf, systemPath } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { machineWith, outputOf } from './support.ts';

const TOKEN = 'made-up-token-7f3a';
const MOVERS = /^(RUSTUP_|CARGO_|GO|PYENV_|RBENV_|NVM_|UV_|ASDF_|MISE_|PNPM_|XDG_|npm_config_)/;

afterEach(() => vi.unstubAllEnvs());

/** A machine for a project, as the user with this made-up home gets it. */
async function furnished(home, project = {}, { path = [], repo = folderWith(), commands = '' } = {}) {
  for (const name of Object.keys(process.env)) if (MOVERS.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home);
  vi.stubEnv('PATH', [...path.map((folder) => join(home, folder)), systemPath()].join(delimiter));
  const machine = await machineWith();
  writeFiles(machine.workspace, project);
  furnishHome(machine, repo, commands);
  return machine;
}

const findToken = (machine, home) => outputOf(machine, `grep -Rls ${TOKEN} ~ ${home}; env | grep ${TOKEN}`);
const listHome = (machine) => outputOf(machine, 'cd; find . -type f ! -name ".*profile" | LC_ALL=C sort');

describe('installed versions', () => {
  // Each program is simulated.
  const PROGRAMS = [
    '.rustup/toolchains/stable-x/bin/cargo',
    '.pyenv/versions/3.12.1/bin/python',
    '.rbenv/versions/3.3.0/bin/ruby',
    '.nvm/versions/node/v22.1.0/bin/node',
    '.local/share/uv/python/cpython-3.13/bin/python',
  ];
  const SETTINGS = [
    ...['.cargo/credentials.toml', '.cargo/config.toml', '.npmrc', '.config/go/env', '.nvm/.npmrc'],
    ...['.nvm/versions/node/v22.1.0/etc/npmrc', '.pyenv/versions/3.12.1/pip.conf', '.rbenv/versions/3.3.0/etc/gemrc'],
    ...['.nvm/versions/node/v22.1.0/.npmrc', '.nvm/versions/node/v22.1.0/lib/node_modules/npm/npmrc'],
    '.local/share/pnpm/.npmrc',
    ...['.local/share/uv/credentials/credentials.toml', '.local/share/uv/python/cpython-3.13/pip.conf'],
  ];

  test('run from the fresh home, read-only, and the settings beside them stay hidden', async () => {
    const repo = folderWith();
    const home = folderWith({
      ...Object.fromEntries(PROGRAMS.map((path) => [path, '#!/bin/sh\necho works\n'])),
      ...Object.fromEntries(SETTINGS.map((path) => [path, TOKEN])),
      '.rustup/settings.toml': `default_toolchain = "stable"\n[overrides]\n"/${TOKEN}" = "beta"\n"${repo}" = "nightly"\n`,
    });
    for (const path of PROGRAMS) chmodSync(join(home, path), 0o755);
    const before = contentsOf(home);
    const machine = await furnished(home, {}, { repo, path: ['.cargo/bin', '.pyenv/shims', '.local/share/pnpm'] });
    expect(await outputOf(machine, PROGRAMS.map((path) => `~/${path}`).join(';'))).toBe('works\n'.repeat(5));
    expect(await outputOf(machine, 'grep default ~/.rustup/settings.toml')).toBe('default_toolchain = "nightly"\n');
    expect(await findToken(machine, home)).toBe('');
    await machine.shell(`rm -f ${PROGRAMS.map((path) => `~/${path}`).join(' ')}; rm -rf ~/.rustup ~/.nvm`);
    expect(contentsOf(home)).toEqual(before);
  });

  test("Go's standard library comes with it, and a GOPATH's caches in the same folder don't", async () => {
    const files = { 'go/bin/go': '', 'go/pkg/tool/compile': 'a', 'go/src/fmt/print.go': 'b', 'go/VERSION': 'c' };
    const home = folderWith({ ...files, 'go/pkg/mod/cache/vcs/config': TOKEN });
    const machine = await furnished(home, {}, { path: ['go/bin'] });
    expect(await outputOf(machine, `cd ${home}; cat ${Object.keys(files).join(' ')}`)).toBe('abc');
    expect(await findToken(machine, home)).toBe('');
  });
});

describe('only the downloads that a lockfile names are copied', () => {
  const filled = (...paths) => Object.fromEntries(paths.map((path) => [path, 'x']));

  test("for Cargo, by the original's lockfile if none is committed", async () => {
    const wanted = [
      '.cargo/git/db/rates-12ab/HEAD',
      '.cargo/registry/cache/hub-1/Inflector-0.1.0.crate',
      '.cargo/registry/index/hub-1/.cache/in/fl/inflector',
      '.cargo/registry/index/hub-1/config.json',
    ];
    const home = folderWith({
      ...filled(...wanted, '.cargo/registry/cache/hub-1/other-1.0.0.crate', '.cargo/git/db/other-34cd/HEAD'),
      ...{ '.cargo/git/db/rates-12ab/config': TOKEN, '.cargo/git/db/rates-12ab/FETCH_HEAD': TOKEN },
    });
    const entry = (name, source) => `[[package]]\r\nname = "${name}"\r\nversion = "0.1.0"\r\nsource = "${source}"\r\n`;
    const lock =
      entry('Inflector', 'sparse+https://example.com/') + entry('vat', 'git+https://example.com/Rates.git#1');
    const machine = await furnished(home, { 'Cargo.toml': '' }, { repo: folderWith({ 'Cargo.lock': lock }) });
    keepCargoOffline(machine);
    const made = ['.cargo/config.toml', '.cargo/git/db/rates-12ab/config'];
    expect((await listHome(machine)).trim().split('\n')).toEqual(
      [...wanted, ...made].sort().map((path) => `./${path}`),
    );
    expect(await findToken(machine, home)).toBe('');
  });

  test('for Go, from wherever its settings put the cache', async () => {
    const stem = 'cache/download/example.com/!big/rates/@v';
    const home = folderWith(filled(...['v1.0.0.zip', 'v1.0.0.mod', 'v2.0.0.zip'].map((end) => `mods/${stem}/${end}`)));
    writeFiles(home, { '.config/go/env': `GOMODCACHE=${home}/mods\r\nGOPROXY=https://me:${TOKEN}@example.com\n` });
    writeFiles(home, { 'mods/beside/@v/v1.0.0.zip': TOKEN });
    const sums = ['example.com/Big/rates v1.0.0', 'example.com/Big/rates v1.0.0/go.mod', '../../beside v1.0.0'];
    const machine = await furnished(home, {
      'api/go.mod': '',
      'api/go.sum': sums.map((at) => `${at} h1:x\n`).join(''),
    });
    expect(await listHome(machine)).toBe(`./go/pkg/mod/${stem}/v1.0.0.mod\n./go/pkg/mod/${stem}/v1.0.0.zip\n`);
    expect(await findToken(machine, home)).toBe('');
  });

  test('for pnpm, where a command uses it', async () => {
    const [tarball, file, other] = ['a', 'b', 'c'].map((text) => createHash('sha512').update(text).digest());
    const place = (hash) => hash.toString('hex').replace(/^../, '$&/');
    const store = '.local/share/pnpm/store/v10';
    const [index, content] = [
      `${store}/index/${place(tarball).slice(0, 65)}-a@1.json`,
      `${store}/files/${place(file)}`,
    ];
    const home = folderWith({
      ...filled(content, `${store}/files/${place(other)}`),
      [index]: JSON.stringify({ files: { 'index.js': { integrity: `sha512-${file.toString('base64')}` } } }),
    });
    const project = { 'package.json': '{}', 'pnpm-lock.yaml': `{integrity: sha512-${tarball.toString('base64')}}` };
    expect(await listHome(await furnished(home, project))).toBe('');
    const machine = await furnished(home, project, { commands: 'pnpm install --offline' });
    expect(await listHome(machine)).toBe(`./.config/pnpm/rc\n./${content}\n./${index}\n`);
  });
});
