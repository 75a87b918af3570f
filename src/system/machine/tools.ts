import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { isExecutable, realPath, statOf } from '../files.ts';
import { isInside, packageRoot } from '../paths.ts';
import { type Env, which } from '../process.ts';
import { findInstalled, VERSION_VARIABLES } from '../toolchains/installed.ts';
import { follow, isTooBroad, realProgram, withNeighbours } from './follow.ts';
import { behindShims, namesIn } from './version-managers.ts';

/** The user's installed programs, as a machine gets them. */
export interface Tools {
  path: string;
  /** What those programs need to stay readable when they are installed in a private folder. */
  expose: string[];
  /** The settings that lie among that, which may hold credentials. */
  hide?: string[];
  /** Where they find their code, now that the home folder is another. */
  env?: Env;
}

/** These are slow to read and need nothing more: the system's folders, those of Windows under WSL, and pyenv's shims. */
const NOT_FOLLOWED = /^(\/usr)?\/s?bin\/?$|^\/mnt\/[a-z]\/|\/shims\/?$/;

export function findTools(): Tools {
  // npm adds these folders when it runs a script. They would give away who is running the trial.
  const folders = listPathFolders()
    .filter((folder) => !/node_modules\/\.bin$|node-gyp-bin$/.test(folder) && !isInside(packageRoot(), folder))
    .flatMap(behindShims);
  // Any other Node may be a shim that looks in the home folder, which a machine replaces.
  const node = which('node', folders.join(delimiter));
  if (!node || realPath(node) !== process.execPath) folders.unshift(dirname(process.execPath));
  const unique = [...new Set(folders)];
  const path = unique.join(delimiter);
  const corepack = findCorepackHome(path);
  const direct = [...[...unique, dirname(process.execPath)].flatMap(withNeighbours), ...(corepack ? [corepack] : [])];
  const { expose, hide } = findInstalled();
  const linked = keepOutermost([...findLinkedCode(unique), ...follow(process.execPath), ...expose], direct);
  const env = { ...pickEnv(VERSION_VARIABLES), ...(corepack && { COREPACK_HOME: corepack }) };
  // pnpm's own folder is on the PATH, and is not only programs.
  const settings = unique.map((folder) => join(folder, '.npmrc')).filter(statOf);
  return { path, expose: [...new Set([...direct, ...linked])], hide: [...hide, ...settings], env };
}

/** The user's PATH, with the programs that a version manager's shims would run in place of those shims. */
export function unshimmedPath(): string {
  return listPathFolders().flatMap(behindShims).join(delimiter);
}

/** What to expose so that a program or script can run: its folder, unless that is a whole home or /tmp, and its code. */
export function neededBy(program: string): string[] {
  const paths = [program, realPath(program) ?? program];
  const direct = paths.flatMap((path) => (isTooBroad(dirname(path)) ? [path] : withNeighbours(dirname(path))));
  return [...direct, ...keepOutermost(follow(program), direct)];
}

function listPathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
}

/** What the programs in these folders lead to, when they or it are in a private folder. */
function findLinkedCode(folders: readonly string[]): string[] {
  const homes = ['/home', '/Users', realPath(homedir()) ?? homedir(), realPath(tmpdir()) ?? tmpdir()];
  const isPrivate = (path: string): boolean => homes.some((home) => path.startsWith(`${home}/`));
  const [ours, seen] = [packageRoot(), new Set<string>()];
  return folders.flatMap((folder) => {
    if (NOT_FOLLOWED.test(folder) || isTooBroad(folder)) return [];
    const hidden = isPrivate(`${realPath(folder)}/`);
    return namesIn(folder).flatMap((name) => {
      const real = realPath(join(folder, name));
      if (!real || !(hidden || isPrivate(real)) || !isExecutable(real)) return [];
      return isInside(ours, realProgram(real)) ? [] : follow(join(folder, name), seen);
    });
  });
}

/** Corepack's `pnpm` and `yarn` look for the real ones in the home folder, and would try to download them. */
function findCorepackHome(path: string): string | undefined {
  const used = ['pnpm', 'yarn'].some((name) => realPath(which(name, path) ?? '')?.includes('/corepack/'));
  const usual = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'node/corepack');
  const folder = used ? realPath(process.env.COREPACK_HOME || usual) : undefined;
  return folder && !isTooBroad(folder) ? folder : undefined;
}

/** Without the paths that another one holds, since each costs time whenever a process starts. */
function keepOutermost(paths: readonly string[], others: readonly string[]): string[] {
  const all = new Set([...paths, ...others]);
  const isHeld = (path: string): boolean => path !== '/' && (all.has(dirname(path)) || isHeld(dirname(path)));
  return [...new Set(paths)].filter((path) => !isHeld(path) && realPath(path));
}

const PROXY_SETTINGS = /^(https?|all|no)_proxy$/i;

/** The proxy and certificate settings without which a process can't reach out on a company network. */
export function networkSettings(): Env {
  return { ...pickEnv(Object.keys(process.env).filter((name) => PROXY_SETTINGS.test(name))), ...certificateSettings() };
}

export function certificateSettings(): Env {
  return pickEnv(['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS']);
}

/** The named variables that are set in this process. */
export function pickEnv(names: readonly string[]): Env {
  return Object.fromEntries(names.flatMap((name) => (name in process.env ? [[name, process.env[name] ?? '']] : [])));
}
