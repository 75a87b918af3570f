import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { realPath, statOf } from '../files.ts';
import { isTooBroad, withNeighbours } from '../machine/follow.ts';
import { namesIn } from '../machine/version-managers.ts';

/** A version manager's folder. Paths in it may have `*` for any one name. */
interface Manager {
  /** Where it lies in a home. */
  usual: string;
  /** The variable that moves it. */
  moved: string;
  /** Holds the installed versions, and is readable in a machine. Without it, only what is on the PATH is. */
  code?: string;
  /** What a fresh home gets of it: a link to each folder, and a copy of each file. */
  lent?: string[];
  /** Each installed version's own folder. */
  versions: string[];
}

const MANAGERS: Manager[] = [
  { usual: '.rustup', moved: 'RUSTUP_HOME', code: 'toolchains', lent: ['toolchains/*'], versions: [] },
  {
    ...{ usual: '.pyenv', moved: 'PYENV_ROOT', code: 'versions', lent: ['versions/*', 'version'] },
    versions: ['versions/*', 'versions/*/envs/*'],
  },
  { usual: '.rbenv', moved: 'RBENV_ROOT', code: 'versions', lent: ['versions/*', 'version'], versions: ['versions/*'] },
  {
    ...{ usual: '.nvm', moved: 'NVM_DIR', code: 'versions', versions: ['versions/node/*'] },
    lent: ['nvm.sh', 'nvm-exec', 'alias/default', 'alias/lts/*', 'versions/node/*/*'],
  },
  {
    ...{ usual: '.local/share/uv/python', moved: 'UV_PYTHON_INSTALL_DIR', code: '.', versions: ['*'] },
    // uv passes over a version whose own folder is a link.
    lent: ['*/*'],
  },
  { usual: '.asdf', moved: 'ASDF_DATA_DIR', versions: ['installs/*/*'] },
  { usual: '.local/share/mise', moved: 'MISE_DATA_DIR', versions: ['installs/*/*'] },
];

/** Settings that are kept inside an installed version, and may hold a registry's token. */
const SETTINGS = ['etc/npmrc', '.npmrc', 'lib/node_modules/npm/npmrc', 'etc/gemrc', 'pip.conf', '.condarc'];

/** They only name the version that the user's shell has chosen. */
export const VERSION_VARIABLES = ['RUSTUP_TOOLCHAIN', 'PYENV_VERSION', 'RBENV_VERSION'];

/** A tool's folder in the user's home, or wherever `variable` has moved it. */
export function locate(variable: string, usual: string): string {
  const moved = process.env[variable] ?? '';
  return isAbsolute(moved) ? moved : join(homedir(), usual);
}

/** What a sandbox must show so that the installed versions run, and what it must hide among that. */
export function findInstalled(): { expose: string[]; hide: string[] } {
  const managers = listManagers();
  const code = managers.flatMap(({ root, code }) => (code ? join(root, code) : []));
  // A version may be a link to one that was built elsewhere.
  const linked = code.flatMap((folder) => expand(folder, '*')).filter((path) => statOf(path)?.isSymbolicLink());
  const versions = managers.flatMap(({ root, versions }) => versions.flatMap((pattern) => expand(root, pattern)));
  return {
    expose: [...code, ...linked.flatMap((path) => withNeighbours(join(realPath(path) ?? path, 'bin')))],
    hide: versions.flatMap((folder) => SETTINGS.map((name) => join(folder, name))).filter(statOf),
  };
}

/** Each file or folder that a fresh home gets, and its place there. */
export function listLent(): { source: string; path: string }[] {
  return listManagers().flatMap(({ root, usual, lent = [] }) =>
    lent
      .flatMap((pattern) => expand(root, pattern))
      .filter((source) => !SETTINGS.some((name) => source.endsWith(`/${name}`)))
      .map((source) => ({ source, path: join(usual, source.slice(root.length)) })),
  );
}

function listManagers(): (Manager & { root: string })[] {
  return MANAGERS.flatMap((manager) => {
    const root = realPath(locate(manager.moved, manager.usual));
    return root && !isTooBroad(root) ? { ...manager, root } : [];
  });
}

function expand(root: string, pattern: string): string[] {
  const listVisible = (folder: string): string[] => namesIn(folder).filter((name) => !name.startsWith('.'));
  const descend = (folders: string[], part: string): string[] =>
    folders.flatMap((folder) => (part === '*' ? listVisible(folder) : [part]).map((name) => join(folder, name)));
  return pattern.split('/').reduce(descend, [root]).filter(statOf);
}
