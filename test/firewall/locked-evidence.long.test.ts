import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { utf8 } from '../../src/evidence/portable.ts';
import { rerunFix } from '../../src/firewall/rerun.ts';
import { readFix } from '../../src/firewall/state.ts';
import { which } from '../../src/system/process.ts';
import { parseSigners, verifyBundle } from '../../src/verify/verify.ts';
import { openTab, serve } from '../arcade/support.ts';
import { pemKey } from '../bundles/keys.ts';
import { newUser } from '../support/cli.ts';
import { exported, forged } from './forge.ts';
import { FILES, project, RED, testOf } from './support.ts';

test('every locked file is shown, signed, and checked offline and in CI', { timeout: 400_000 }, async () => {
  const old = `test('keeps zero', () => assert.equal(add(1, 0), 1));\ntest('is broken', () => assert.fail());`;
  const { root, git, store, place, write, init, diff, propose, apply, verify } = project({
    ...{ ...FILES, 'src/add.js': 'exports.add = (a, b) => a.valueOf() - b;\n' },
    ...{ 'test/old.test.js': testOf(old), 'test/fixtures/a.bin': '\0old' },
  });
  const [key, user] = [pemKey(), newUser({ cwd: root, env: { CRASHTEST_HOME: store.home } })];
  await init();
  write({ 'test/old.test.js': testOf(`${old}\ntest('takes null', () => add(null, 1));`), 'test/new.test.js': RED });
  writeFileSync(join(root, 'test/fixtures/a.bin'), Buffer.from([0, 255, 254, 13, 10]));
  const locked = await user.run('fix', 'lock', 'test/old.test.js', 'test', '--throws', 'TypeError');
  expect(locked.stdout).toContain('TypeError from the code in scope counts as red');
  const { id, patchHash } = await propose(diff({ 'src/add.js': 'exports.add = (a, b) => a + b;\n' }));
  const { stderr } = await user.run('fix', 'approve', patchHash, '--key', key.file);
  const shown = ["+test('takes null'", 'test/new.test.js', 'binary, 5 bytes', 'not required to pass: is broken'];
  for (const words of shown) expect(stderr).toContain(words);
  await apply();
  await verify();

  const [bundle, signers] = [await exported(store, id), parseSigners(utf8(key.public), 'lead')];
  expect(await verifyBundle(bundle, signers)).toMatchObject({ status: 'verified', approvals: [{ signer: 'lead' }] });
  const inBoth = (change) => (find) => ['test-locked', 'fix-verified'].map((type) => change(find(type).test));
  for (const [check, change] of [
    ['signer', inBoth(({ fixtures: [file] }) => Object.assign(file, { hash: file.before }))],
    ['command', inBoth(({ fixtures: [file] }) => Object.assign(file, { path: 'src/other.js' }))],
    ['command', inBoth(({ others: [file] }) => Object.assign(file, { command: 'true' }))],
    ['red', inBoth((each) => Object.assign(each, { throws: 'RangeError' }))],
    ['red', (find) => delete find('test-locked').baseline],
    ['old-tests', (find) => delete find('fix-verified').oldTests],
  ]) {
    const { problems } = await verifyBundle(forged(bundle, change), signers);
    expect(problems.map((problem) => problem.check)).toContain(check);
  }

  const fix = readFix(store, id);
  const rerun = () => {
    git('add', '-A');
    git('commit', '-qm', 'Fix');
    return rerunFix(place, store, fix, { bundleFile: '/none', signerFiles: [], surroundings: fix.opened.surroundings });
  };
  const { refusals, confirmed } = await rerun();
  expect([refusals, confirmed]).toEqual([[], expect.arrayContaining([expect.stringContaining('old tests are kept')])]);
  write({ 'test/fixtures/a.bin': '\0other' });
  expect((await rerun()).refusals.map(({ code }) => code)).toEqual(['diff-differs']);

  const browser = await chromium.launch({ executablePath: which('chromium') });
  onTestFinished(() => browser.close());
  const { page, errors, press, see, inspect } = await openTab(browser);
  await page.goto((await serve(user)).url);
  await press('Firewall');
  await press('my répo');
  for (const words of shown) await see(words);
  await inspect('The locked test');
  expect(errors).toEqual([]);
});
