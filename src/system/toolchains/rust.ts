import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { attempt } from '../errors.ts';
import { putFile, statOf } from '../files.ts';
import { namesIn } from '../machine/version-managers.ts';
import { isInside } from '../paths.ts';
import { copyPresent, type Downloads, readText } from './downloads.ts';
import { locate } from './installed.ts';

export const cargoDownloads: Downloads = {
  manifest: 'Cargo.toml',
  lockfile: 'Cargo.lock',
  copy(lockfiles, home) {
    const [from, to] = [locate('CARGO_HOME', '.cargo'), join(home, '.cargo')];
    const packages = [...lockfiles.matchAll(/^name = "([\w-]+)"\r?\nversion = "([\w.+-]+)"\r?\nsource = "(.*)"/gm)];
    const crates = packages.map(([, name, version]) => `${name}-${version}.crate`);
    for (const registry of namesIn(join(from, 'registry/cache'))) {
      const [cache, index] = [`registry/cache/${registry}`, `registry/index/${registry}`];
      copyPresent(join(from, cache), join(to, cache), crates);
      if (!statOf(join(to, cache))) continue;
      const entries = packages.map(([, name = '']) => `.cache/${toIndexPath(name)}`);
      copyPresent(join(from, index), join(to, index), ['config.json', ...entries]);
      copyHistory(join(from, index, '.git'), join(to, index, '.git'), false);
    }
    const repositories = packages.map(([, , , source = '']) => /^git\+[^?#]*\/([^/?#]+?)(\.git)?\/?[?#]/.exec(source));
    for (const folder of namesIn(join(from, 'git/db'))) {
      const name = folder.replace(/-\w+$/, '').toLowerCase();
      if (repositories.some((found) => found?.[1]?.toLowerCase() === name)) {
        copyHistory(join(from, 'git/db', folder), join(to, 'git/db', folder), true);
      }
    }
  },
};

/** Tells rustup which toolchain the user has for `repo`, and nothing else of their settings. */
export function chooseRustToolchain(home: string, repo: string | undefined): void {
  const settings = attempt(() => parse(readText(join(locate('RUSTUP_HOME', '.rustup'), 'settings.toml')))) ?? {};
  const overrides = Object.entries(settings.overrides ?? {}).filter(([folder]) => repo && isInside(folder, repo));
  const [nearest] = overrides.sort(([a], [b]) => b.length - a.length);
  const chosen = nearest?.[1] ?? settings.default_toolchain;
  if (!statOf(join(home, '.rustup'))) return;
  const kept = { version: '12', default_toolchain: chosen, default_host_triple: settings.default_host_triple };
  putFile(home, '.rustup/settings.toml', `${stringify(kept)}\n`);
}

/** Without the settings, logs and FETCH_HEAD, where an address may have its password. */
function copyHistory(from: string, to: string, bare: boolean): void {
  copyPresent(from, to, ['HEAD', 'objects', 'refs', 'packed-refs', 'shallow']);
  if (statOf(to)) putFile(to, 'config', `[core]\n\trepositoryformatversion = 0\n\tbare = ${bare}\n`);
}

function toIndexPath(crate: string): string {
  const name = crate.toLowerCase();
  if (name.length > 3) return `${name.slice(0, 2)}/${name.slice(2, 4)}/${name}`;
  return name.length === 3 ? `3/${name[0]}/${name}` : `${name.length}/${name}`;
}
