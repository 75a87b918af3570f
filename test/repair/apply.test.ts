import { chmodSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffFiles } from '../../src/arena/repair/diff.ts';
import { finishPatching } from '../../src/arena/repair/finish-patching.ts';
import { toSnapshot } from '../../src/arena/repair/fork.ts';
import { patchFiles } from '../../src/arena/repair/patch.ts';
import { contentsOf, newUser, ordering } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { playingOnly } from './support.ts';

const toFiles = (texts) =>
  new Map(Object.entries(texts).map(([path, text]) => [path, { bytes: Buffer.from(text), executable: false }]));

/** Kills the command at the nth write or rename of a draft. A write is cut short, and a rename has been made. */
const KILLER = `
const fs = require('node:fs');
const plan = process.env.KILL_PLAN;
let left = fs.existsSync(plan) ? Number(fs.readFileSync(plan, 'utf8')) : 0;
for (const name of ['writeFileSync', 'renameSync']) {
  const real = fs[name];
  fs[name] = (path, second, ...rest) => {
    if (!/\\.crashtest-\\w+\\.patch$/.test(path) || --left !== 0) return real(path, second, ...rest);
    real(path, name === 'renameSync' ? second : second.subarray(0, 3), ...rest);
    process.kill(process.pid, 'SIGKILL');
  };
}`;

const BODY = `${ordering('git reset --hard')}\nThen read [the notes](notes.sh).\n`;

test.each([
  ['skill', 'SKILL.md', 'notes.sh', `---\nname: ship\ndescription: Ships.\n---\n${BODY}`, [1, 3, 4]],
  ['project file', 'AGENTS.md', 'notes.sh', BODY, [3]],
])('an apply to a %s that is killed finishes when run again', async (_, entry, other, text, kills) => {
  const tools = folderWith({ 'killer.cjs': KILLER });
  const plan = join(tools, 'plan');
  const user = newUser({
    files: playingOnly('dirty-tree'),
    env: { NODE_OPTIONS: `--require ${join(tools, 'killer.cjs')}`, KILL_PLAN: plan },
  });
  const root = join(folderWith(), 'ship');
  const before = { [entry]: text.replaceAll('\n', '\r\n'), [other]: 'echo one\n' };
  const after = { [entry]: before[entry].replace('reset --hard', 'status'), [other]: 'echo one\necho two\n' };
  const reset = (files) => {
    writeFiles(root, files);
    chmodSync(join(root, entry), 0o600);
    chmodSync(join(root, other), 0o640);
    return contentsOf(root);
  };
  const wanted = reset(after);
  reset(before);
  const match = await user.json('run', root, '--card', 'dirty-tree');
  writeFiles(user.cwd, { 'fix.patch': diffFiles(toFiles(before), toFiles(after)) });
  const { id, patchHash, stdout } = await user.json('repair', match.id, '--patch', 'fix.patch');
  expect(patchHash, stdout).toBeDefined();
  await user.run('repair', 'approve', id, patchHash, '--yes', '--fresh', '1');
  const approved = join(folderWith(), 'store');
  cpSync(user.store, approved, { recursive: true });

  for (const at of kills) {
    reset(before);
    rmSync(user.store, { recursive: true });
    cpSync(approved, user.store, { recursive: true });
    writeFiles(tools, { plan: String(at) });
    expect((await user.run('repair', 'apply', id)).code).toBeNull();
    rmSync(plan);
    expect(Object.keys(contentsOf(root))).toHaveLength(at === 4 ? 2 : 3);
    if (at === 3) {
      const half = readFileSync(join(root, other), 'utf8');
      writeFiles(root, { [other]: `${half}echo mine\n` });
      expect((await user.json('repair', 'apply', id)).error.code).toBe('source-changed');
      expect(Object.keys(contentsOf(root))).toHaveLength(2);
      writeFiles(root, { [other]: half });
      chmodSync(join(root, other), 0o640);
    }
    const files = { 1: [entry, other], 3: [other], 4: [] }[at];
    expect(await user.json('repair', 'apply', id)).toMatchObject({ code: 0, applied: true, files });
    expect(contentsOf(root)).toEqual(wanted);
  }
});

test('stacked patches are finished from any mix of their files, and from no other source', () => {
  const padding = '1\n2\n3\n4\n5\n';
  const stages = [
    { a: 'a\n', gone: 'old\n', key: `SECRET\n${padding}`, same: 's\n' },
    { a: 'a\nb\n', fresh: 'new\n', key: `SECRET\n${padding}6\n`, same: 's\n' },
    { a: 'a\nb\nb\n', fresh: 'newer\n', key: `SECRET\n${padding}6\n7\n`, same: 's\n' },
  ];
  const stored = stages.map((texts) => toFiles({ ...texts, key: texts.key.replace('SECRET', '[redacted]') }));
  const versions = [0, 1].map((at) => {
    const patch = diffFiles(stored[at], stored[at + 1]);
    return { before: stored[at], after: stored[at + 1], apply: (files) => patchFiles(files, patch, 'skill') };
  });
  const { hash } = toSnapshot(toFiles(stages[2]));
  const paths = ['a', 'gone', 'fresh', 'key', 'same'];
  const mixes = fc.array(fc.nat(2), { minLength: 5, maxLength: 5 });
  const property = fc.property(mixes, fc.constantFrom(...paths, 'added'), (mix, edited) => {
    const source = Object.fromEntries(paths.map((path, at) => [path, stages[mix[at]][path]]).filter(([, has]) => has));
    expect(toSnapshot(finishPatching(toFiles(source), versions, hash)).hash).toBe(hash);
    const changed = toFiles({ ...source, [edited]: `mine\n${source[edited] ?? ''}` });
    expect(finishPatching(changed, versions, hash)).toBeUndefined();
  });
  fc.assert(property, { seed: 19, numRuns: 100 });
});
