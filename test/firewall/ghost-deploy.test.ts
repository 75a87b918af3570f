import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/system/sha256.ts';
import { sshKey } from '../bundles/keys.ts';
import { newUser } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { gitIn } from './support.ts';

test('Ghost Deploy, from the incident to the pull request', async () => {
  const [key, outside] = [sshKey('ed25519'), folderWith()];
  const [cwd, bundle] = [join(outside, 'ghost dé'), join(outside, 'ghost.json')];
  await newUser().run('fix', 'sample', cwd);
  const { json, run } = newUser({ cwd });
  const explore = () => JSON.parse(spawnSync(process.execPath, ['explorer/explore.js', '--json'], { cwd }).stdout);
  const found = explore();
  expect(found.map(({ violations, orders }) => `${violations}/${orders}`).join()).toBe(
    '180/1440,480/1440,180/1440,300/1440,0/1440',
  );
  expect(found[3].shortest.events).toEqual(['rollback', 'worker restarts', 'retry writes']);
  execFileSync(process.execPath, ['--test'], { cwd });

  await run('fix', 'init', '--allow', 'src/**', '--check', 'node --test');
  copyFileSync(join(cwd, 'walkthrough/regression.js'), join(cwd, 'test/ghost.test.js'));
  expect((await json('fix', 'lock', 'test/ghost.test.js', '--marker', 'GHOST_DEPLOY')).test.red).toHaveLength(2);
  expect(await json('fix', 'propose', 'walkthrough/cheat.patch')).toMatchObject({
    code: 1,
    error: { code: 'patch-touches-test' },
  });
  const { id, patchHash, advisory } = await json('fix', 'propose', 'walkthrough/fix.patch');
  expect(patchHash).toBe(sha256(readFileSync(join(cwd, 'walkthrough/fix.patch'))));
  expect(advisory.liveModelCall).toBe(false);
  expect(await json('fix', 'advise')).toMatchObject({
    stage: 'proposed',
    advisory: { liveModelCall: false, fallback: { reason: 'There is no login or key for a model.' } },
  });
  expect(await json('fix', 'approve', patchHash)).toMatchObject({ code: 1, error: { code: 'needs-confirmation' } });
  const approved = await json('fix', 'approve', patchHash, '--key', key.file);
  expect(approved.approval.attested).toBe(true);
  expect(approved.stderr).toContain('+    this.registry.deploy(release, (now)');
  await run('fix', 'apply');
  expect(await json('fix', 'verify', '--out', bundle)).toMatchObject({ code: 0, stage: 'verified' });
  expect(explore()[0].violations).toBe(0);
  expect((await run('show', id)).stdout).toContain('propose: test/ghost.test.js: The patch touches the locked test.');

  const git = gitIn(cwd);
  git('switch', '-qc', 'fix');
  git('add', '-A');
  git('commit', '-qm', 'Fix');
  writeFiles(outside, { signers: `lead ${key.public}`, others: sshKey('ed25519').public });
  const ci = newUser({ cwd, env: { GITHUB_ACTIONS: 'true' } });
  const check = (signers) =>
    ci.run('verify', bundle, '--repo', '.', '--base', 'main', '--signers', join(outside, signers));
  expect(await check('signers')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^::notice .*red at.*green with.*lead approved it/m),
  });
  expect(await check('others')).toMatchObject({ code: 1, stdout: expect.stringMatching(/^::error .*unknown signer/m) });
  writeFiles(cwd, { 'src/a,b.js': '' });
  git('add', '-A');
  git('commit', '-qm', 'More');
  expect(await check('signers')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^::error file=src\/a%2Cb.js,/m),
  });
  writeFiles(outside, { 'altered.json': readFileSync(bundle, 'utf8').replace('!now.rolledBack', ' now.rolledBack') });
  expect((await ci.run('verify', join(outside, 'altered.json'))).code).toBe(1);
});
