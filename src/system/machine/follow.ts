import { existsSync, readlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isExecutable, readRegular, realPath, statOf } from '../files.ts';
import { isInside } from '../paths.ts';

/** Beside a `bin` or `shims` folder, these hold code. Other neighbours may hold credentials. */
const CODE_FOLDERS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'versions', 'version', 'installs', 'pyvenv.cfg'];

/** Go compiles its standard library from source. Its `pkg/mod` is left out, since a GOPATH may be the same folder. */
const GO_MARK = 'pkg/tool';
const GO_PARTS = [GO_MARK, 'pkg/include', 'src', 'misc', 'VERSION', 'go.env'];

/** A folder with one of these beside its `bin` was made by an installer, and is not someone's project. */
const INSTALL_MARKS = [
  'pyvenv.cfg',
  'include/node',
  'lib/node_modules',
  'lib/pkgconfig',
  'codex-package.json',
  GO_MARK,
];

/** Where a package's dependencies are: the outermost `node_modules`, or one of pnpm's virtual stores. */
const PACKAGES = /^.*?\/(node_modules|\.pnpm|v\d+\/links)(?=\/)/;

/** Homebrew's programs load their libraries through `opt` and `lib`. Its `var`, and the rest of `etc`, hold data. */
const HOMEBREW = /^(.*?)\/(Cellar|Caskroom)\//;
const HOMEBREW_PARTS = ['Cellar', 'Caskroom', 'opt', 'lib', 'share', 'etc/ca-certificates', 'etc/openssl@3/cert.pem'];

/** Linux gives up after as many. */
const MAX_LINKS = 40;

/** The file that a program is, behind any links and pnpm's shell shim. */
export function realProgram(program: string): string {
  const real = realPath(program) ?? program;
  return realPath(readShimTarget(real, scriptOf(real)) ?? real) ?? real;
}

/**
 * What a program needs in order to start: each path on the way to it, the code installed with it, and the same for its
 * interpreter and for what it hands over to. A file that is part of no known layout comes without its folder.
 */
export function follow(program: string, seen = new Set<string>()): string[] {
  const real = realPath(program);
  if (!real || seen.has(program) || !statOf(real)?.isFile()) return [];
  seen.add(program);
  const script = scriptOf(real);
  const named = [/^#!\s*(\/\S+)/, /^[^#\n]*\bexec\s+["']?(\/[^"'\s]+)/m].flatMap(
    (form) => form.exec(script)?.[1] ?? [],
  );
  const next = [
    ...named.filter((path) => isExecutable(realPath(path) ?? path)),
    readShimTarget(real, script) ?? [],
  ].flat();
  const route = traceLinks(program);
  return [...route, ...route.flatMap(findInstalledCode), ...next.flatMap((path) => follow(path, seen))];
}

export function withNeighbours(folder: string): string[] {
  if (isTooBroad(folder)) return [];
  const prefix = dirname(folder);
  if (!['bin', 'shims'].includes(basename(folder)) || isTooBroad(prefix)) return [folder];
  const parts = [...CODE_FOLDERS, ...(existsSync(join(prefix, GO_MARK)) ? GO_PARTS : [])];
  return [folder, ...parts.map((name) => join(prefix, name))];
}

/** Whether it holds a whole home or /tmp. */
export function isTooBroad(folder: string): boolean {
  return [homedir(), realPath(homedir()), tmpdir(), '/tmp'].some((whole) => whole && isInside(folder, whole));
}

/** The text of a script, and nothing for a binary. */
export function scriptOf(path: string): string {
  return readRegular(path, 2)?.toString() === '#!' ? (readRegular(path, 32_768)?.toString() ?? '') : '';
}

function findInstalledCode(path: string): string[] {
  const [packages] = PACKAGES.exec(path) ?? [];
  const brew = HOMEBREW.exec(path)?.[1];
  const prefix = dirname(dirname(path));
  if (brew && !isTooBroad(brew)) return HOMEBREW_PARTS.map((part) => join(brew, part));
  if (packages) return [packages];
  const installed = basename(dirname(path)) === 'bin' && INSTALL_MARKS.some((mark) => existsSync(join(prefix, mark)));
  return installed ? withNeighbours(dirname(path)) : [];
}

/** pnpm writes `"$basedir/PATH" "$@"`, and from version 11 `"$basedir_abs"/'PATH' "$@"`. */
function readShimTarget(shim: string, script: string): string | undefined {
  if (!/^basedir=\$\(dirname "\$\(echo |^# cmd-shim-target=/m.test(script)) return undefined;
  const [, plain, quoted] = /"\$basedir(?:\/([^"]+)"|_abs"\/'([^']+)') +"\$@"/.exec(script) ?? [];
  const target = plain ?? quoted;
  return target && resolve(dirname(shim), target);
}

/** Every name that a file has on the way to its real one, with one link resolved at each step. */
function traceLinks(path: string): string[] {
  const route: string[] = [];
  let next: string | undefined = resolve(path);
  while (next && route.length < MAX_LINKS) {
    route.push(next);
    next = resolveFirstLink(next);
  }
  return route;
}

function resolveFirstLink(path: string): string | undefined {
  const parts = path.split('/');
  for (let depth = 2; depth <= parts.length; depth++) {
    const link = parts.slice(0, depth).join('/');
    if (statOf(link)?.isSymbolicLink()) return resolve(dirname(link), readlinkSync(link), ...parts.slice(depth));
  }
  return undefined;
}
