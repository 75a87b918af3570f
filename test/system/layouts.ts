import { mkdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { writeFiles } from '../support/files.ts';

export function link(home, path, target) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  symlinkSync(relative(dirname(join(home, path)), join(home, target)), join(home, path));
}

/** A stand-in for a version manager. Like the real one, it fails in any home but the user's. */
const manager = (home, answer) => `#!/bin/sh\ntest "$HOME $PWD" = "${home} ${home}" || exit 126\n${answer}\n`;

/** As `npm install -g` leaves a package under a prefix. */
function globally(home, prefix, { name, bin, entry, put }) {
  const folder = `${prefix}/lib/node_modules/${name}`;
  put(folder, `${folder}/node_modules`);
  link(home, `${prefix}/bin/${bin}`, `${folder}/${entry}`);
}

/** Each dependency has a folder of its own in the virtual store, and a link beside the package. */
function virtually(home, store, { name, dependency, put }) {
  put(`${store}/main/node_modules/${name}`, `${store}/other/node_modules`);
  if (dependency) link(home, `${store}/main/node_modules/${dependency}`, `${store}/other/node_modules/${dependency}`);
  return `${store}/main/node_modules/${name}`;
}

const starter = (entry) => (entry.endsWith('.js') ? 'exec node ' : 'exec');

/**
 * Each installs a package in `home` as that tool does, and gives the folders that the tool adds to the PATH.
 * `put(folder, modules)` writes the package in `folder`, and its dependency under `modules`.
 */
export const LAYOUTS = {
  'pnpm 10'(home, pack) {
    const folder = virtually(home, 'pnpm/global/5/.pnpm', pack);
    const shim = `#!/bin/sh
basedir=$(dirname "$(echo "$0" | sed -e 's,\\\\,/,g')")
${starter(pack.entry)} "$basedir/../${folder}/${pack.entry}" "$@"\n`;
    writeFiles(home, { [`pnpm-bin/${pack.bin}`]: shim });
    return ['pnpm-bin'];
  },
  'pnpm 12'(home, pack) {
    link(home, `pnpm/global/v11/25a3/node_modules/${pack.name}`, virtually(home, 'pnpm/store/v11/links', pack));
    link(home, 'pnpm/global/v11/97ae', 'pnpm/global/v11/25a3');
    const target = `global/v11/97ae/node_modules/${pack.name}/${pack.entry}`;
    const shim = `#!/bin/sh
basedir_abs=\${0%/*}
${starter(pack.entry)} "$basedir_abs"/'../${target}' "$@"
# cmd-shim-target=${home}/pnpm/${target}\n`;
    writeFiles(home, { [`pnpm/bin/${pack.bin}`]: shim });
    return ['pnpm/bin'];
  },
  bun(home, { name, bin, entry, put }) {
    const modules = '.bun/install/global/node_modules';
    put(`${modules}/${name}`, modules);
    link(home, `.bun/bin/${bin}`, `${modules}/${name}/${entry}`);
    return ['.bun/bin'];
  },
  nvm(home, pack) {
    globally(home, '.nvm/versions/node/v20.19.0', pack);
    return ['.nvm/versions/node/v20.19.0/bin'];
  },
  Volta(home, pack) {
    const prefix = `.volta/tools/image/packages/${pack.name}`;
    globally(home, prefix, pack);
    writeFiles(home, {
      '.volta/bin/volta': manager(home, `test "$*" = "which ${pack.bin}" && echo ${home}/${prefix}/bin/$2`),
      '.volta/bin/volta-shim': '#!/bin/sh\nexit 126\n',
    });
    for (const name of ['node', pack.bin]) link(home, `.volta/bin/${name}`, '.volta/bin/volta-shim');
    return ['.volta/bin'];
  },
  asdf(home, pack) {
    const prefix = '.asdf/installs/nodejs/20.19.0';
    globally(home, prefix, pack);
    writeFiles(home, {
      'bin/asdf': manager(home, `test "$1" = which && echo ${home}/${prefix}/bin/$2`),
      [`.asdf/shims/${pack.bin}`]: `#!/bin/sh\n# asdf-plugin: nodejs 20.19.0\nexec asdf exec "${pack.bin}" "$@"\n`,
    });
    return ['.asdf/shims', 'bin'];
  },
  mise(home, pack) {
    const installs = '.local/share/mise/installs/node';
    globally(home, `${installs}/20.19.0`, pack);
    link(home, `${installs}/20`, `${installs}/20.19.0`);
    writeFiles(home, { '.local/bin/mise': manager(home, `test "$1" = bin-paths && echo ${home}/${installs}/20/bin`) });
    link(home, `.local/share/mise/shims/${pack.bin}`, '.local/bin/mise');
    return ['.local/share/mise/shims'];
  },
  Homebrew(home, pack) {
    const keg = `.linuxbrew/Cellar/${basename(pack.name)}/1.0.0`;
    globally(home, `${keg}/libexec`, pack);
    link(home, `${keg}/bin/${pack.bin}`, `${keg}/libexec/bin/${pack.bin}`);
    link(home, `.linuxbrew/bin/${pack.bin}`, `${keg}/bin/${pack.bin}`);
    return ['.linuxbrew/bin'];
  },
};

/** Files that those tools and the agents keep near their programs. */
export const SECRETS = Object.fromEntries(
  [
    ...['.npmrc', 'pnpm/config.yaml', '.bun/install/cache/private.npm', '.nvm/versions/node/v20.19.0/etc/npmrc'],
    ...['.volta/hooks.json', '.asdf/plugins/nodejs/.env', '.config/mise/config.toml', '.linuxbrew/etc/npmrc'],
    ...['.linuxbrew/var/db', '.codex/history.jsonl', '.local/share/opencode/log', '.opencode/.env', 'work/.env'],
  ].map((path) => [path, 'leaked\n']),
);

export const readSecrets = (home) => `(cd ${home} && cat ${Object.keys(SECRETS).join(' ')}) 2>/dev/null`;
