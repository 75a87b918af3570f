import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { copyPresent, type Downloads, readText } from './downloads.ts';
import { locate } from './installed.ts';

export const goDownloads: Downloads = {
  manifest: 'go.mod',
  lockfile: 'go.sum',
  copy(lockfiles, home) {
    const sums = lockfiles.matchAll(/^(\S+) (v[^\s/]+)(\/go\.mod)? h1:/gm);
    const files = [...sums].flatMap(([, module, version, onlyManifest]) => {
      // Go spells a capital with a mark, for file systems that ignore case.
      const stem = `${module}/@v/${version}`.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
      return (onlyManifest ? ['mod', 'info'] : ['zip', 'ziphash']).map((kind) => `${stem}.${kind}`);
    });
    copyPresent(join(findModuleCache(), 'cache/download'), join(home, 'go/pkg/mod/cache/download'), files);
  },
};

function findModuleCache(): string {
  const config =
    process.platform === 'darwin'
      ? join(homedir(), 'Library/Application Support')
      : locate('XDG_CONFIG_HOME', '.config');
  const saved = readText(process.env.GOENV || join(config, 'go/env'));
  const read = (name: string): string | undefined =>
    process.env[name] || new RegExp(`^${name}=(.+)`, 'm').exec(saved)?.[1];
  return read('GOMODCACHE') ?? join(read('GOPATH')?.split(delimiter)[0] ?? join(homedir(), 'go'), 'pkg/mod');
}
