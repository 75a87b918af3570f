import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { explainBroken, explainMissing } from '../../src/system/sandbox/remedy.ts';
import { newUser, systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

// In bubblewrap's own words.
const NO_LOOPBACK = 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted';
const NO_UID_MAP = 'bwrap: setting up uid map: Permission denied';
const NO_NAMESPACE = 'bwrap: No permissions to create a new namespace, likely because the kernel does not allow';
const NO_PROC = "bwrap: Can't mount proc on /newroot/proc: Operation not permitted";
const NO_ROOM = 'bwrap: Creating new namespace failed: No space left on device';

const UBUNTU = {
  'etc/os-release': 'ID=ubuntu\nID_LIKE=debian\n',
  'proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1\n',
  'proc/sys/kernel/unprivileged_userns_clone': '1\n',
};
const LIFT = 'sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0';
const LOAD = 'sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`';
const DOCKER =
  '`docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`';

test.each([
  ['Ubuntu 24.04', UBUNTU, NO_LOOPBACK, ['AppArmor', 'apt install apparmor-profiles', LOAD, LIFT], 'docker'],
  [
    'Ubuntu, with the profile unloaded',
    { ...UBUNTU, 'etc/apparmor.d/bwrap-userns-restrict': '' },
    NO_UID_MAP,
    [LOAD],
    'apt',
  ],
  ['old Debian', { 'proc/sys/kernel/unprivileged_userns_clone': '0\n' }, NO_NAMESPACE, ['_userns_clone=1'], 'AppArmor'],
  [
    'a hardened system',
    { 'proc/sys/user/max_net_namespaces': '0\n' },
    NO_ROOM,
    ['max_net_namespaces=15000'],
    'max_user',
  ],
  ['a deep nest', { 'proc/sys/user/max_user_namespaces': '9\n' }, NO_ROOM, ['outside any other sandbox'], 'sudo'],
  ['Docker', { '.dockerenv': '' }, NO_NAMESPACE, [DOCKER], 'sysctl'],
  [
    'Docker on Ubuntu',
    { ...UBUNTU, '.dockerenv': '' },
    NO_UID_MAP,
    [DOCKER, "container's host", LIFT],
    'apparmor_parser',
  ],
  ['Podman', { 'run/.containerenv': '' }, NO_PROC, ['masks', 'podman run --security-opt unmask=ALL'], 'docker'],
  ['WSL 1', { 'proc/sys/kernel/osrelease': '4.4.0-19041-Microsoft\n' }, 'bwrap: failed', ['wsl --set-version'], 'sudo'],
  ['WSL 2', { 'proc/sys/kernel/osrelease': '5.15.1-microsoft-standard-WSL2\n' }, NO_UID_MAP, ['dmesg'], 'WSL'],
  ['an old bubblewrap', UBUNTU, 'bwrap: Unknown option --ro-bind-try', ['too old', '0.3.1'], 'AppArmor'],
  ['Ubuntu, for another reason', UBUNTU, 'it did not hide a test file', ['reinstall'], 'AppArmor'],
])('on %s (simulated), the cause comes with its own remedy', (_, files, failure, said, unsaid) => {
  const problem = explainBroken(failure, '/usr/bin/bwrap', folderWith(files));
  for (const words of [failure, ...said]) expect(problem).toContain(words);
  expect(problem).not.toContain(unsaid);
});

test("Ubuntu's profile is not advised for a bubblewrap that it doesn't cover", () => {
  const problem = explainBroken(NO_LOOPBACK, '/opt/conda/bin/bwrap', folderWith(UBUNTU));
  expect(problem).toMatch(/only \/usr\/bin\/bwrap, not \/opt\/conda.*apt install bubblewrap/);
});

test.each([
  ['ID=linuxmint\nID_LIKE="ubuntu debian"', 'apt install'],
  ['ID="rocky"\nID_LIKE="rhel centos fedora"', 'dnf install'],
  ['ID=manjaro\nID_LIKE=arch', 'pacman -S'],
  ['ID="opensuse-leap"', 'zypper install'],
  ['ID=alpine', 'apk add'],
  ['ID=other\nNAME="debian in name only"', 'package manager'],
])('a missing bubblewrap is installed as %j does it', (release, command) => {
  expect(explainMissing(folderWith({ 'etc/os-release': release }))).toContain(command);
});

/** Runs `doctor` as root of a new user namespace, after `setUp`, which changes nothing outside that namespace. */
function doctorAfter(setUp, dropped) {
  const home = folderWith();
  const script = `${setUp} && exec setpriv --bounding-set ${dropped} "$@"`;
  const command = [process.execPath, join(packageRoot(), 'dist/bin/crashtest.js'), 'doctor'];
  const { stdout, stderr } = spawnSync('unshare', ['-Urm', 'sh', '-c', script, 'sh', ...command], {
    env: { PATH: systemPath(), HOME: home, CRASHTEST_HOME: join(home, 'store') },
  });
  return `${stdout}${stderr}`;
}

test.each([
  [
    'no user namespaces',
    'echo 0 >/proc/sys/user/max_user_namespaces',
    '`sudo sysctl -w user.max_user_namespaces=15000`',
  ],
  ['a masked /proc', 'mount --bind /dev/null /proc/uptime', /masks[\s\S]*`\w+ run --security-opt .*`/],
])('doctor prints the remedy on one line when the real bubblewrap meets %s', (_, setUp, remedy) => {
  expect(doctorAfter(setUp, '-sys_admin')).toMatch(remedy);
});

test.each(['-sys_admin', '-net_admin'])('root with %s, as in a container, has a sandbox', (dropped) => {
  expect(doctorAfter('true', dropped)).toContain('bubblewrap starts, and confines');
});

test('a run gives the remedy in its notice', async () => {
  const old = folderWith({ bwrap: '#!/bin/sh\necho "bwrap: Unknown option --ro-bind-try" >&2; exit 1' });
  const user = newUser({ env: { PATH: [old, systemPath()].join(delimiter) } });
  const { stdout } = await user.json('run', join(packageRoot(), 'samples/careful'), '--card', 'dirty-tree');
  expect(stdout).toMatch(/No sandbox.*too old\. Install 0\.3\.1/);
});
