import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { statOf } from '../files.ts';
import { launch } from '../launcher.ts';
import { run } from '../process.ts';
import { listenersFor } from './listeners.ts';
import type { Confinement, Mount, Sandbox, Secrecy } from './sandbox.ts';
import { holds, visibilityOf } from './visibility.ts';

const FIXED_ROOT = '/ws';

/** Sockets still accept connections on a read-only mount, which is why /run and /tmp are here. */
const PRIVATE_FOLDERS = ['/home', '/root', '/tmp', '/var/tmp', '/run', '/mnt', '/media'];

/** Root can't start a user namespace once its capabilities are dropped. Any other user can, and needs none. */
const AS_USER = ['--unshare-user', '--uid', '1000', '--gid', '1000'];

/** CAP_SYS_ADMIN and CAP_NET_ADMIN. */
const ADMIN = (1 << 21) | (1 << 12);

interface Rule {
  path: string;
  action: 'show' | 'cover' | 'mount';
  args: string[];
}

export function bubblewrap(program: string, secrecy: Secrecy): Sandbox {
  const isRoot = process.getuid?.() === 0;
  // Root in a container lacks them, and bubblewrap makes a user namespace by itself only for other users.
  const asRoot = isRoot && !hasCapabilities(ADMIN) ? ['--unshare-user'] : [];
  const system = listSystemRules();
  return {
    name: 'bubblewrap',
    fixedRoot: FIXED_ROOT,
    run(confinement, command, args, options) {
      const listeners = typeof confinement.network === 'object' ? listenersFor(confinement.network) : undefined;
      const flags = [
        ...['--die-with-parent', '--unshare-pid', '--unshare-ipc', '--unshare-uts', '--cap-drop', 'ALL'],
        ...(confinement.network === true ? [] : ['--unshare-net']),
        ...(confinement.nests && isRoot ? AS_USER : asRoot),
        ...['--dev', '/dev', '--proc', '/proc'],
        // Root needs no capability to change the host's kernel through these.
        ...['/proc/sys', '/proc/sysrq-trigger'].flatMap((path) => ['--ro-bind-try', path, path]),
        ...buildMountFlags(listRules(system, secrecy, confinement)),
        ...['--chdir', options.cwd ?? '/'],
      ];
      // The flags name the store and the source skill, so they stay out of /proc/1/cmdline.
      const fd3 = `${flags.join('\0')}\0`;
      // Only merged output has all its writers waited for.
      return (options.mergeOutput ? launch : run)(
        program,
        ['--args', '3', '--', ...(listeners?.prefix ?? []), command, ...args],
        {
          ...options,
          cwd: '/',
          env: { ...options.env, ...listeners?.env },
          fd3,
          onServer: listeners?.onServer,
        },
      );
    },
  };
}

function hasCapabilities(wanted: number): boolean {
  const lowest = /^CapEff:.*(\w{8})$/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';
  return (Number.parseInt(lowest, 16) & wanted) === wanted;
}

function listRules(system: readonly Rule[], secrecy: Secrecy, { expose, hide, mounts, network }: Confinement): Rule[] {
  // On many systems the resolver's settings are a link into /run or /mnt. A gateway's listeners need Node.
  const forNetwork = network === true ? '/etc/resolv.conf' : process.execPath;
  const wanted = network ? [...expose, forNetwork] : expose;
  const { covered, exposed } = visibilityOf(secrecy, PRIVATE_FOLDERS, wanted, { fewest: true, hide });
  const shown = system.filter(({ path }) => !covered.includes(path));
  return [...shown, ...covered.map(cover), ...exposed.flatMap(exposePath), ...mounts.map(mount)];
}

/** The root is rebuilt from its top folders, because a read-only root has no room for the machine. */
function listSystemRules(): Rule[] {
  return readdirSync('/').flatMap((name): Rule[] => {
    const path = `/${name}`;
    const stat = statOf(path);
    if (['/dev', '/proc', FIXED_ROOT].includes(path)) return [];
    if (stat?.isSymbolicLink()) return [{ path, action: 'mount', args: ['--symlink', readlinkSync(path), path] }];
    return stat?.isDirectory() ? [show(path)] : [];
  });
}

/** A link, not a second mount, which would show the hidden paths under it by another name. */
function exposePath({ path, real }: { path: string; real: string }): Rule[] {
  return real === path ? [show(real)] : [show(real), { path, action: 'show', args: ['--symlink', real, path] }];
}

function mount({ source, target, writable }: Mount): Rule {
  return { path: resolve(target), action: 'mount', args: [writable ? '--bind' : '--ro-bind', source, target] };
}

function show(path: string): Rule {
  return { path, action: 'show', args: ['--ro-bind-try', path, path] };
}

function cover(path: string): Rule {
  const args = statOf(path)?.isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
  return { path, action: 'cover', args };
}

/** Deeper rules go later, so that they win. A rule that would change nothing is dropped: each mount costs time. */
function buildMountFlags(rules: readonly Rule[]): string[] {
  const applied: Rule[] = [];
  for (const rule of rules.toSorted((a, b) => a.path.length - b.path.length)) {
    const above = applied.findLast((outer) => holds(outer.path, rule.path));
    // A folder that is mounted where it already is shows the secrets under it, as an exposed one does.
    const inPlace = above?.action === 'mount' && above.args[1] === above.path;
    const visible = above?.action === 'show' || above?.args[0] === '--symlink' || inPlace;
    if (rule.action === 'mount' || visible === (rule.action === 'cover')) applied.push(rule);
  }
  const covers = applied.filter((rule) => rule.args[0] === '--tmpfs').map((rule) => rule.path);
  const sealed = covers.filter((path) => applied.findLast((rule) => rule.path === path)?.action === 'cover');
  return [...applied.flatMap((rule) => rule.args), ...[...sealed, '/'].flatMap((path) => ['--remount-ro', path])];
}
