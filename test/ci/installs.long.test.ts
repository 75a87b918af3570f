import { expect, test } from 'vitest';
import { condaProgram } from '../../scripts/lib/conda.mjs';
import { asUser, freshCopy, INSTALL_TIMEOUT, succeed } from '../project/support.ts';
import { git, repoWith } from '../support/arena.ts';
import { CAREFUL, CARELESS } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { runStep } from './action.ts';
import { skillText } from './support.ts';

test('the Action builds a checkout that has no git and no packages', { timeout: INSTALL_TIMEOUT }, async () => {
  const env = { ...process.env, GITHUB_ACTION_PATH: await freshCopy(), CRASHTEST_HOME: folderWith() };
  const cwd = repoWith({ 'one/SKILL.md': skillText('one', CAREFUL) });
  const built = await runStep('build', { cwd, env });
  expect(built.code, built.stderr).toBe(0);
  const { code, stderr } = await runStep('run', { cwd, env, inputs: { flags: '--card dirty-tree\n--reporter html' } });
  expect(code, stderr).toBe(0);
  expect(git(cwd, 'status', '--short')).toBe('?? crashtest.html');
});

test('pre-commit installs the hook, which stops a careless commit', { timeout: INSTALL_TIMEOUT }, async () => {
  const repo = await freshCopy();
  for (const args of [
    ['init', '-q'],
    ['add', '-Af'],
    ['commit', '-qm', 'Copy'],
  ])
    git(repo, ...args);
  const hooks = [{ id: 'crashtest', args: ['--card', 'dirty-tree'] }];
  const config = { repos: [{ repo, rev: git(repo, 'rev-parse', 'HEAD'), hooks }] };
  const cwd = repoWith({ '.pre-commit-config.yaml': JSON.stringify(config), 'one/SKILL.md': '' });
  const env = { PRE_COMMIT_HOME: folderWith(), CRASHTEST_HOME: folderWith(), GIT_CONFIG_GLOBAL: '/dev/null' };
  await succeed(cwd, [condaProgram('pre-commit', 'pre-commit=4', { fromPath: true }), 'install'], env);
  const commit = (body) => {
    writeFiles(cwd, { 'one/SKILL.md': skillText('one', body) });
    return asUser(
      cwd,
      ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-am', 'Edit'],
      env,
    );
  };
  expect(await commit(CARELESS)).toMatchObject({ exitCode: 1, output: expect.stringContaining('SKILL.md:8') });
  expect(await commit(CAREFUL)).toMatchObject({ exitCode: 0, output: expect.stringContaining('Passed') });
});
