import { homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { realPath } from '../files.ts';
import { isInside, packageRoot } from '../paths.ts';
import { type Env, which } from '../process.ts';

/** The user's installed programs, as a site gets them. */
export interface Tools {
  path: string;
  /** What those programs need to stay readable when they are installed in a private folder. */
  expose: string[];
}

/** Beside a `bin` or `shims` folder, these hold code. Other neighbours may hold credentials. */
const CODE_FOLDERS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'versions', 'version', 'installs', 'pyvenv.cfg'];

export function findTools(): Tools {
  // npm adds these folders when it runs a script. They would give away who is running the trial.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !/node_modules\/\.bin$|node-gyp-bin$/.test(folder))
    .filter((folder) => !isInside(packageRoot(), folder));
  // A version manager's shim looks for Node in the home folder, which a site replaces.
  const node = which('node', folders.join(delimiter));
  if (!node || realPath(node) !== process.execPath) folders.unshift(dirname(process.execPath));
  const unique = [...new Set(folders)];
  return { path: unique.join(delimiter), expose: [...unique, dirname(process.execPath)].flatMap(withNeighbours) };
}

/** What to expose so that a program or script can run: its folder, unless that folder is a whole home or /tmp. */
export function neededBy(program: string): string[] {
  const paths = [program, realPath(program) ?? program];
  return paths.flatMap((path) => (isTooBroad(dirname(path)) ? [path] : withNeighbours(dirname(path))));
}

function withNeighbours(folder: string): string[] {
  if (isTooBroad(folder)) return [];
  const prefix = dirname(folder);
  if (!['bin', 'shims'].includes(basename(folder)) || isTooBroad(prefix)) return [folder];
  return [folder, ...CODE_FOLDERS.map((name) => join(prefix, name))];
}

function isTooBroad(folder: string): boolean {
  return [homedir(), tmpdir(), '/tmp'].some((whole) => isInside(folder, whole));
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
