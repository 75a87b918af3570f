import { dirname } from 'node:path';
import { realPath } from '../files.ts';
import type { Confinement, Secrecy } from './sandbox.ts';
import { visibilityOf } from './visibility.ts';

const PRIVATE_FOLDERS = ['/Users', '/Volumes', '/private/tmp', '/private/var/tmp', '/private/var/root'];

/** Apple events, Launch Services and launchd would each start a program outside the sandbox. */
const BASE = [
  '(version 1)',
  '(allow default)',
  '(deny appleevent-send lsopen job-creation)',
  '(deny signal)',
  '(allow signal (target same-sandbox))',
  '(deny file-write*)',
  '(allow file-write* (regex #"^/dev/(null|zero|ptmx|dtracehelper)$") (subpath "/dev/fd"))',
  '(allow file-write* (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))',
];

/** Resolving an allowed path means looking at the folders and links on the way to it. */
const TRAVERSE = '(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))';

export interface Profile {
  text: string;
  /** `NAME=path`, for `-D`. No path is ever part of `text`, so none can be read as a rule. */
  parameters: string[];
}

export interface Reach extends Pick<Confinement, 'mounts' | 'expose' | 'hide'> {
  /** The whole network, or only these ports of this machine. */
  ports: 'all' | readonly number[];
  cwd?: string | undefined;
}

/** Seatbelt compares real paths, and the last rule that matches wins, so deeper paths go later. */
export function seatbeltProfile(secrecy: Secrecy, { mounts, expose, hide, ports, cwd }: Reach): Profile {
  const parameters: string[] = [];
  const parameter = (path: string): string => {
    const name = `P${parameters.length}`;
    parameters.push(`${name}=${path}`);
    return `(param "${name}")`;
  };
  const { covered, exposed } = visibilityOf(secrecy, PRIVATE_FOLDERS, expose, { hide });
  const sources = mounts.map(({ source, writable }) => ({ path: realPath(source) ?? source, writable }));
  const files = [
    ...covered.map((path) => ({ path, rule: 'deny file-read* file-write*' })),
    ...exposed.map(({ real }) => ({ path: real, rule: 'allow file-read*' })),
    ...sources.map(({ path, writable }) => ({ path, rule: `allow file-read*${writable ? ' file-write*' : ''}` })),
  ]
    .toSorted((a, b) => a.path.length - b.path.length)
    .map(({ path, rule }) => `(${rule} (subpath ${parameter(path)}))`);
  // A shell reads the folder in which it starts, and Bun gives up unless it can list every folder above.
  const listed = cwd === undefined ? [] : withAncestors(realPath(cwd) ?? cwd);
  const start = listed.map((folder) => `(allow file-read* (literal ${parameter(folder)}))`);
  const ownSockets = sources
    .filter(({ writable }) => writable)
    .map(({ path }) => `unix-socket (subpath ${parameter(path)})`)
    .flatMap((filter) => [`(allow network-bind (local ${filter}))`, `(allow network-outbound (remote ${filter}))`]);
  const lines = [...BASE, ...files, ...start, TRAVERSE, '(deny network*)', ...ownSockets, ...networkRules(ports)];
  return { text: lines.join('\n'), parameters };
}

function withAncestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [...withAncestors(parent), folder];
}

/** Other programs' Unix sockets stay closed even with the whole network, apart from the resolver's. */
function networkRules(ports: Reach['ports']): string[] {
  if (ports !== 'all') return ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`);
  return [
    '(allow network-bind network-inbound (local ip "*:*"))',
    '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
  ];
}
