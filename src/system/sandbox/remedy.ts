import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../errors.ts';
import { realPath } from '../files.ts';

/** Reads one of the machine's own files, such as a kernel setting. */
type Read = (path: string) => string | undefined;

/** The first with `--ro-bind-try`. */
const OLDEST_BUBBLEWRAP = '0.3.1';

/** By `ID` or `ID_LIKE` in os-release. */
const INSTALLERS: [RegExp, string][] = [
  [/debian|ubuntu/, 'sudo apt install bubblewrap'],
  [/fedora|rhel|centos/, 'sudo dnf install bubblewrap'],
  [/arch/, 'sudo pacman -S bubblewrap'],
  [/suse/, 'sudo zypper install bubblewrap'],
  [/alpine/, 'sudo apk add bubblewrap'],
  [/nixos/, 'nix-env -iA nixos.bubblewrap'],
];

const NAMESPACES = ['user', 'mnt', 'pid', 'net', 'ipc', 'uts'];
const APPARMOR_SETTING = 'kernel.apparmor_restrict_unprivileged_userns';
const CLONE_SETTING = 'kernel.unprivileged_userns_clone';
const PROFILE = 'bwrap-userns-restrict';

const DOCKER_FLAGS = ['seccomp=unconfined', 'apparmor=unconfined', 'systempaths=unconfined'];
const PODMAN_FLAGS = ['unmask=ALL', 'label=disable'];

const DENIED = /not permitted|permission denied|no permissions/i;

/** How to install bubblewrap on the system whose files are under `root`. */
export function explainMissing(root = '/'): string {
  const read = makeReader(root);
  return explainWsl(read) ?? `bubblewrap is not installed. Install it ${adviseInstaller(read)}.`;
}

/** Why `program` failed with the words in `failure`, and the commands that mend it. */
export function explainBroken(failure: string, program: string, root = '/'): string {
  const read = makeReader(root);
  const cause =
    explainWsl(read) ??
    explainAge(failure, read) ??
    explainLimit(failure, read) ??
    explainDenial(failure, program, read) ??
    `Check that \`${program} --unshare-all --ro-bind / / --proc /proc true\` works, or reinstall it ${adviseInstaller(read)}.`;
  return `bubblewrap does not work here (${failure}). ${cause}`;
}

function explainWsl(read: Read): string | undefined {
  // WSL 2's kernels have the name in lower case.
  if (!read('/proc/sys/kernel/osrelease')?.endsWith('-Microsoft')) return undefined;
  const name = process.env.WSL_DISTRO_NAME ?? 'NAME';
  return `WSL 1 lacks the namespaces that a sandbox needs. In Windows, run \`wsl --set-version ${name} 2\`.`;
}

function explainAge(failure: string, read: Read): string | undefined {
  if (!/unknown option/i.test(failure)) return undefined;
  return `It is too old. Install ${OLDEST_BUBBLEWRAP} or newer ${adviseInstaller(read)}, or from a newer release of your system.`;
}

function explainLimit(failure: string, read: Read): string | undefined {
  if (!/ENOSPC|no space left/i.test(failure) || !/namespace/.test(failure)) return undefined;
  const limits = NAMESPACES.map((kind) => `user.max_${kind}_namespaces`);
  const closed = limits.find((limit) => readSetting(limit, read) === '0');
  if (closed) return `${closed} is 0, which allows none. ${adviseSetting(`${closed}=15000`, read)}`;
  return 'No more namespaces are allowed. Run outside any other sandbox, or raise the limits that `sysctl user` lists.';
}

function explainDenial(failure: string, program: string, read: Read): string | undefined {
  if (!DENIED.test(failure)) return undefined;
  if (/new namespace/.test(failure) && readSetting(CLONE_SETTING, read) === '0') {
    return `${CLONE_SETTING} is 0, so only root may make namespaces. ${adviseSetting(`${CLONE_SETTING}=1`, read)}`;
  }
  const restricted = readSetting(APPARMOR_SETTING, read) === '1';
  const masked = /mount proc/.test(failure);
  if (masked || isContainer(read)) {
    const cause = masked ? 'masks parts of /proc, so no new one can be mounted' : 'denies it namespaces or mounts';
    const host = restricted ? ` AppArmor restricts them too. ${adviseSetting(`${APPARMOR_SETTING}=0`, read)}` : '';
    return `This container ${cause}. ${adviseContainer(read)}${host}`;
  }
  if (restricted) return `AppArmor denies it user namespaces, as on Ubuntu 24.04. ${adviseProfile(program, read)}`;
  return 'Something denies it namespaces. Run outside any other sandbox, and look for a denial in `sudo dmesg`.';
}

function adviseContainer(read: Read): string {
  const [engine, flags] =
    read('/run/.containerenv') === undefined ? ['docker', DOCKER_FLAGS] : ['podman', PODMAN_FLAGS];
  const options = flags.map((flag) => `--security-opt ${flag}`).join(' ');
  return `Start it with \`${engine} run ${options}\`, which loosens the container's own confinement.`;
}

/** Ubuntu's own profile is advised, because a second one for the same program would cancel it after an upgrade. */
function adviseProfile(program: string, read: Read): string {
  const lift = `To lift the restriction for every program until the next boot, run \`sudo sysctl -w ${APPARMOR_SETTING}=0\`.`;
  if ((realPath(program) ?? program) !== '/usr/bin/bwrap') {
    return `Its profile covers only /usr/bin/bwrap, not ${program}: install that ${adviseInstaller(read)} and put it first on your PATH. ${lift}`;
  }
  const target = `/etc/apparmor.d/${PROFILE}`;
  const fetch = ['apt install apparmor-profiles', `cp /usr/share/apparmor/extra-profiles/${PROFILE} /etc/apparmor.d/`];
  const steps = [...(read(target) === undefined ? fetch : []), `apparmor_parser -r ${target}`];
  return `Allow it alone with \`${steps.map((step) => `sudo ${step}`).join(' && ')}\`. ${lift}`;
}

function adviseSetting(setting: string, read: Read): string {
  const where = isContainer(read) ? "On the container's host, run" : 'Run';
  return `${where} \`sudo sysctl -w ${setting}\`, and to keep it, put that setting in /etc/sysctl.d/99-userns.conf.`;
}

function adviseInstaller(read: Read): string {
  const ids = read('/etc/os-release')?.match(/^ID(_LIKE)?=.*/gm) ?? [];
  const command = INSTALLERS.find(([family]) => ids.some((id) => family.test(id)))?.[1];
  return command ? `with \`${command}\`` : "with your system's package manager";
}

function isContainer(read: Read): boolean {
  return ['/.dockerenv', '/run/.containerenv'].some((marker) => read(marker) !== undefined);
}

function readSetting(name: string, read: Read): string | undefined {
  return read(`/proc/sys/${name.replace('.', '/')}`);
}

function makeReader(root: string): Read {
  return (path) => attempt(() => readFileSync(join(root, path), 'utf8').trim());
}
