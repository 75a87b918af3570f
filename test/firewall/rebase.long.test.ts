import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sshKey } from '../bundles/keys.ts';
import { newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { BUGGY, FILES, FIXED, project, testOf } from './support.ts';

test('a fix to an old test file, with its changelog, is confirmed after a rebase over all three', async () => {
  const [header, path] = ['// Sums.\n\n', 'test/add.test.js'];
  const old = testOf(`test('keeps zero', () => assert.equal(add(1, 0), 1));`);
  const fix = project({ ...FILES, 'src/add.js': header + BUGGY, [path]: old, 'CHANGES.md': 'Changes\n\nOld\n' });
  const { root, git, write } = fix;
  const key = sshKey('ed25519');
  const outside = folderWith({ signers: `lead ${key.public}` });
  const bundle = join(outside, 'fix.json');
  await fix.init();
  await fix.lock(`${old}test('adds', () => assert.equal(add(1, 2), 3));\n`, path);
  await fix.approved({ 'src/add.js': header + FIXED }, key.file);
  await fix.apply();
  write({ 'CHANGES.md': 'Changes\n\nOld\nSums add.\n', 'draft.js': '' });
  const author = newUser({ cwd: root, env: { CRASHTEST_HOME: fix.store.home } });
  const { stdout } = await author.run('fix', 'verify', '--out', bundle);
  expect(stdout).toMatch(/outside the approval: CHANGES\.md\.\s+Leave these out.*: draft\.js\./);
  git('switch', '-qc', 'fix');
  git('commit', '-qam', 'Fix');
  git('switch', '-q', 'main');
  write({
    'src/add.js': `exports.one = 1;\n${header}${BUGGY}`,
    [path]: `require('node:test').test('is newer', () => {});\n${old}`,
    'CHANGES.md': '# Changes\n\nOld\n',
  });
  git('commit', '-qam', 'Unrelated');
  git('rebase', '-q', 'main', 'fix');

  const ci = newUser({ cwd: root, env: { GITHUB_ACTIONS: 'true' } });
  const args = ['verify', bundle, '--repo', '.', '--base', 'main', '--signers', join(outside, 'signers')];
  const said = await ci.run(...args);
  expect(said).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\s+! +It was rebased from/m) });
  expect(said.stdout).toMatch(/^::notice .*rebased from \w{12} onto \w{12}.*CHANGES\.md.*lead approved it/m);
  expect(await ci.json(...args)).toMatchObject({
    rebased: { merged: ['src/add.js', path] },
    documentation: ['CHANGES.md'],
  });
  write({ [path]: git('show', `HEAD:${path}`).replace('add(1, 2), 3', 'add(2, 2), 4') });
  git('commit', '-qam', 'Edit the test');
  expect(await ci.json(...args)).toMatchObject({ code: 1, problems: [{ check: 'diff-differs', file: path }] });
});
