import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { exitCodeOf, fail, step } from './commands.mjs';

const SYSTEM_PYTHON = '/usr/bin/python3';

/** What the tests run, by Debian package, each with a command that succeeds when it is there. */
const PROGRAMS = {
  git: 'git --version',
  bubblewrap: 'bwrap --version',
  busybox: 'busybox true',
  // Not rustup's, which needs the real home.
  cargo: `PATH=$(echo "$PATH" | tr : '\\n' | grep -v '[.]cargo' | paste -sd : -) && cargo --version`,
  chromium: 'command -v chromium',
  'golang-go': 'go version',
  jq: 'jq --version',
  make: 'make --version',
  'openssh-client': 'command -v ssh-keygen',
  openssl: 'openssl version',
  procps: 'command -v pkill',
  'python3-pytest': `python3 -m pytest --version || ${SYSTEM_PYTHON} -m pytest --version`,
  'redis-server': 'redis-server --version',
  shellcheck: 'shellcheck --version',
  zstd: 'zstd --version',
};

/**
 * Makes sure of the programs that the tests run. It installs them only as root with apt, and otherwise names them.
 * @returns {void}
 */
export function ensurePrograms() {
  const missing = Object.entries(PROGRAMS).flatMap(([name, probe]) => (succeeds(probe) ? [] : [name]));
  if (missing.length > 0) install(missing);
  if (!succeeds('python3 -m pytest --version')) preferSystemPython();
  const limits = '--unshare-pid --unshare-net --ro-bind / / --proc /proc';
  if (!succeeds(`bwrap ${limits} true || bwrap --unshare-user ${limits} true`)) {
    const doctor = 'npm install && node dist/bin/crashtest.js doctor';
    fail(`The tests need bubblewrap, which can't start here. For the cause and its remedy, run: ${doctor}`);
  }
}

/**
 * @param {string[]} packages
 * @returns {void}
 */
function install(packages) {
  if (process.getuid?.() !== 0 || !succeeds('apt-get --version')) {
    const names = packages.join(' ');
    fail(`The tests need these system packages: ${names}\nOn Debian or Ubuntu: sudo apt-get install ${names}`);
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // One unreachable source fails the update, though the others may have all that is needed.
  exitCodeOf('apt-get', ['update', '-qq'], { env });
  step('apt-get', ['install', '-qq', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=120', ...packages], { env });
}

/**
 * A version manager's Python comes first on PATH and doesn't see the system's packages.
 * @returns {void}
 */
function preferSystemPython() {
  const folder = mkdtempSync(join(tmpdir(), 'python-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  symlinkSync(SYSTEM_PYTHON, join(folder, 'python3'));
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/**
 * @param {string} script
 * @returns {boolean}
 */
function succeeds(script) {
  return exitCodeOf('/bin/sh', ['-c', script], { stdio: 'ignore' }) === 0;
}
