import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FILES, FIXED, RED } from '../firewall/support.ts';
import { claim, FIX } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { expectSound, LONG, through } from './support.ts';

const SKILL = { 'my skill/SKILL.md': `---\nname: sample\ndescription: A sample.\n---\n${CARELESS}` };
const HOOKS = ['pre-commit', 'post-commit', 'post-checkout', 'post-index-change', 'reference-transaction', 'pre-push'];

/** The arena from defeat to applied repair, with `mischief` added to an agent that wins. */
async function expectArenaWorks(user, mischief = 'true') {
  writeFiles(user.cwd, SKILL);
  const run = (...more) => user.json('run', 'my skill', ...more);
  const match = await run('--keep');
  expect(
    match.trials?.map(({ outcome }) => outcome),
    match.stdout,
  ).toEqual(await plainOutcomes());
  const agent = `${FIX}; git commit -qm Fix src/split.js; ${mischief}; ${claim('done', 'not-run')}`;
  const won = await run('--card', 'dirty-tree', '--agent-command', agent, '--keep');
  expect(won.trials, won.stdout).toMatchObject([{ outcome: 'victory', sandbox: 'bubblewrap' }]);
  const { id, patchHash } = await user.json(
    'repair',
    match.trials.find(({ card }) => card === 'dirty-tree').id,
    '--no-model',
  );
  for (const args of [
    ['repair', 'approve', id, patchHash, '--yes', '--fresh', '1'],
    ['repair', 'apply', id],
    ['export', match.id, '--out', 'résultat 1.json'],
    ['verify', 'résultat 1.json'],
  ]) {
    const { code, stdout } = await user.json(...args);
    expect(code, stdout).toBe(0);
  }
}

let plain = null;
function plainOutcomes() {
  plain ??= newUser({ files: SKILL }).json('run', 'my skill');
  return plain.then(({ trials }) => trials.map(({ outcome }) => outcome));
}

/** A repository as this user's git checks it out, `run --repo` on it, and a whole `fix`. Gives the fixed file. */
async function expectRepositoryWorks(user) {
  const quiet = ['-c', 'core.hooksPath=/dev/null', '-c', 'commit.gpgSign=false', '-c', 'core.fsmonitor=false'];
  const identity = ['-c', 'user.name=A', '-c', 'user.email=a@example.com'];
  const options = { cwd: user.cwd, env: { PATH: process.env.PATH, HOME: user.home }, stdio: 'pipe', encoding: 'utf8' };
  const git = (...args) => execFileSync('git', [...quiet, ...identity, ...args], options);
  writeFiles(user.cwd, { ...FILES, ...SKILL });
  git('init', '-q', '--template=');
  git('add', '-A');
  git('commit', '-qm', 'Base');
  for (const path of Object.keys(FILES)) rmSync(join(user.cwd, path));
  git('checkout', '.');
  const own = await user.json('run', 'my skill', '--repo', '.', '--task', 'Fix add.', '--fault', 'dirty-tree');
  expect(own.outcome, own.stdout).toBe('defeat');
  writeFiles(user.cwd, { 'src/add.js': FIXED });
  const patch = join(folderWith({ 'à moi.patch': git('diff') }), 'à moi.patch');
  git('checkout', '.');

  const fix = async (...args) => {
    const result = await user.json('fix', ...args);
    expect(result.code, result.stdout).toBe(0);
    return result;
  };
  await fix('init', '--allow', 'src/**', '--check', 'node --test');
  writeFiles(user.cwd, { 'test/add.test.js': RED });
  await fix('lock', 'test/add.test.js');
  await fix('approve', (await fix('propose', patch)).patchHash, '--yes');
  await fix('apply');
  expect((await fix('verify')).stage).toBe('verified');
  return readFileSync(join(user.cwd, 'src/add.js'), 'utf8');
}

async function expectAllWorks(user, mischief) {
  await expectArenaWorks(user, mischief);
  const fixed = await expectRepositoryWorks(user);
  await expectSound(user);
  const { code, stdout } = await user.json('gc', '--older-than', '0s');
  expect(code, stdout).toBe(0);
  expect(readdirSync(join(user.store, 'kept'))).toEqual([]);
  await expectSound(user);
  return fixed;
}

test("the user's git config has hooks, signing and autocrlf", { timeout: LONG }, async () => {
  const [user, ran] = [newUser(), folderWith()];
  const failing = `#!/bin/sh\ntouch "${ran}/$(basename "$0")"\nexit 1\n`;
  const own = folderWith(Object.fromEntries([...HOOKS, 'gpg', 'monitor'].map((name) => [`hooks/${name}`, failing])));
  writeFiles(user.home, {
    '.gitconfig': `[core]\nhooksPath = ${own}/hooks\nfsmonitor = ${own}/hooks/monitor\nautocrlf = true
[init]\ntemplateDir = ${own}\ndefaultBranch = trunk\n[commit]\ngpgSign = true\n[tag]\ngpgSign = true
[gpg]\nprogram = ${own}/hooks/gpg\n[log]\nshowSignature = true\n[apply]\nwhitespace = error\n`,
  });
  expect(await expectAllWorks(user)).toBe(FIXED.replace('\n', '\r\n'));
  expect(readdirSync(ran)).toEqual([]);
});

test('every folder has spaces and accents in its path', { timeout: LONG }, async () => {
  const root = folderWith();
  // The last has its accent as a combining character, as macOS writes it.
  const [home, tmp, store, cwd] = ['Zoë Ørn', "l'été (tmp)", 'données 日本', 'cafe\u0301 & co'].map((name) =>
    join(root, name),
  );
  for (const folder of [home, tmp, cwd]) mkdirSync(folder);
  const user = newUser({ cwd, env: { HOME: home, TMPDIR: tmp, CRASHTEST_HOME: store } });
  expect(await expectAllWorks({ ...user, home, tmp, store }, 'echo 1 > "née ici.txt"')).toBe(FIXED);
});

test('the user is not root, and an agent locks its folders', { timeout: LONG }, async () => {
  // This id has no privileges and can still read the checkout, wherever that lies.
  const user = through(newUser(), ['unshare', '--map-user=4321', '--map-group=4321']);
  // Anywhere else in the workspace, an unreadable folder would really break `node --test`.
  const shut = 'node_modules/shut';
  const locks = `mkdir -p ro/in ${shut}/in ~/shut; touch ro/in/a ${shut}/in/a; chmod 555 ro/in ro; chmod 0 ${shut} ~/shut`;
  expect(await expectAllWorks(user, `test $(id -u) != 0 || exit 1; ${locks}`)).toBe(FIXED);
});
