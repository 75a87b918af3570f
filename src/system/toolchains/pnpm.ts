import { homedir } from 'node:os';
import { join } from 'node:path';
import { putFile, statOf } from '../files.ts';
import { namesIn } from '../machine/version-managers.ts';
import { copyPresent, type Downloads, readText } from './downloads.ts';
import { locate } from './installed.ts';

const IS_MAC = process.platform === 'darwin';
const STORE = '.local/share/pnpm/store';
const SETTINGS = IS_MAC ? 'Library/Preferences/pnpm/rc' : '.config/pnpm/rc';

export const pnpmDownloads: Downloads = {
  manifest: 'package.json',
  lockfile: 'pnpm-lock.yaml',
  onlyFor: /\bpnpm\b/,
  copy(lockfiles, home) {
    const store = findStore();
    for (const version of ['v3', 'v10']) {
      const [from, to] = [join(store, version), join(home, STORE, version)];
      for (const index of statOf(from) ? listHashes(lockfiles).flatMap((hash) => listIndexes(from, hash)) : []) {
        const files = listHashes(readText(join(from, index))).flatMap((hash) => [
          `files/${hash}`,
          `files/${hash}-exec`,
        ]);
        copyPresent(from, to, [index, ...files]);
      }
    }
    // Left to itself, pnpm starts another store wherever the project and the home are on different mounts.
    if (statOf(join(home, STORE))) putFile(home, SETTINGS, `store-dir=~/${STORE}\n`);
  },
};

/** The integrity hashes in a text, as the store spells them in its paths. */
function listHashes(text: string): string[] {
  return Array.from(text.matchAll(/\bsha(?:512|1)-([\w+/]{20,}=*)/g), ([, digest = '']) => {
    const hex = Buffer.from(digest, 'base64').toString('hex');
    return `${hex.slice(0, 2)}/${hex.slice(2)}`;
  });
}

/** The files that list a package's contents: up to pnpm 9, and in pnpm 10. */
function listIndexes(store: string, hash: string): string[] {
  const [folder, start] = [`index/${hash.slice(0, 2)}`, hash.slice(3, 65)];
  const named = namesIn(join(store, folder)).filter((name) => name.startsWith(start));
  return [`files/${hash}-index.json`, ...named.map((name) => `${folder}/${name}`)];
}

function findStore(): string {
  const rc = process.env.XDG_CONFIG_HOME ? join(process.env.XDG_CONFIG_HOME, 'pnpm/rc') : join(homedir(), SETTINGS);
  const settings = [join(homedir(), '.npmrc'), rc].map(readText).join('\n');
  const chosen = process.env.npm_config_store_dir || /^store-dir *= *(.*\S)/m.exec(settings)?.[1];
  const data = locate('XDG_DATA_HOME', IS_MAC ? 'Library' : '.local/share');
  return chosen?.replace(/^~/, homedir()) ?? join(process.env.PNPM_HOME || join(data, 'pnpm'), 'store');
}
