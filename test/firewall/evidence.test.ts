import { expect, test, vi } from 'vitest';
import { utf8 } from '../../src/evidence/portable.ts';
import { rerunFix } from '../../src/firewall/rerun.ts';
import { readFix } from '../../src/firewall/state.ts';
import { advisePatch } from '../../src/firewall/steps/propose.ts';
import { fixReport } from '../../src/reports/terminal/fix.ts';
import { screenOf } from '../../src/reports/terminal/page.ts';
import { fixView } from '../../src/reports/views/fix.ts';
import { recordsOf } from '../../src/verify/records.ts';
import { parseSigners, verifyBundle } from '../../src/verify/verify.ts';
import { pemKey } from '../bundles/keys.ts';
import { KEY, startApi } from '../models/server.ts';
import { exported, forged } from './forge.ts';
import { BUGGY, FIXED, project } from './support.ts';

test('a forged bundle fails, although its hashes hold', async () => {
  const [key, fix] = [pemKey(), project()];
  await fix.init();
  await fix.lock();
  await fix.approved({ 'src/add.js': FIXED }, key.file);
  await fix.apply();
  const bundle = await exported(fix.store, (await fix.verify()).id);
  const signers = parseSigners(utf8(key.public), 'lead');
  expect(await verifyBundle(bundle, signers)).toMatchObject({ status: 'verified', approvals: [{ signer: 'lead' }] });
  const set = (type, fields) => (find) => Object.assign(find(type), fields);
  const results = (type, fields) => (find) => find(type).runs.map(({ tests }) => Object.assign(tests[0], fields));
  for (const [check, change] of [
    ['red', results('test-locked', { assertion: false })],
    ['green', results('fix-verified', { status: 'skipped' })],
    ['green', set('fix-verified', { runs: [] })],
    ['command', (find) => Object.assign(find('test-locked').test, { command: 'true' })],
    ['patch', set('fix-opened', { allow: ['lib/**'] })],
    ['approval', set('approved', { hash: '0'.repeat(64) })],
    ['applied', set('patch-applied', { changes: [] })],
    ['checks', set('fix-verified', { checks: [] })],
    ['order', set('patch-applied', { type: 'patch-undone' })],
    ['events', set('patch-applied', { type: 'refused' })],
    ['signer', set('fix-opened', { base: '1'.repeat(40) })],
    ['signer', set('fix-opened', { checks: [] })],
    ['signer', set('approval-signed', { type: 'superseded' })],
  ]) {
    const { problems } = await verifyBundle(forged(bundle, change), signers);
    expect(problems.map((problem) => problem.check)).toContain(check);
  }
  await expect(verifyBundle(forged(bundle, set('fix-opened', { format: 3 })))).rejects.toThrow('newer Crashtest');
});

test('a rejected patch stays in the chain with its reason, and a bundle may not drop it', async () => {
  const { store, init, lock, diff, propose, reject } = project();
  await init();
  await lock();
  const offer = (note) => propose(diff({ 'src/add.js': `${FIXED}// ${note}\n` }));
  const { patchHash } = await offer(1);
  await reject('Too wide');
  await offer(2);
  const chainOf = (view) => fixReport(view, screenOf({}, {}), ['chain']).match(/rejected:.*/g);
  const told = [expect.stringContaining(`${patchHash.slice(0, 12)} ("Too wide")`), expect.not.stringContaining('"')];
  expect(chainOf(await reject())).toEqual(told);
  const { id, rejected } = await offer(3);
  expect(rejected).toMatchObject([{ hash: patchHash, reason: 'Too wide', files: ['src/add.js'] }, { reason: null }]);
  const bundle = await exported(store, id);
  expect(chainOf(fixView(recordsOf(bundle), id))).toEqual(told);
  const records = bundle.records.filter((record) => record.id !== rejected[0].id);
  const without = { ...bundle, records, blobs: { ...bundle.blobs } };
  delete without.blobs[patchHash];
  const { problems } = await verifyBundle(forged(without, () => {}));
  expect(problems.map(({ check }) => check)).toContain('patches');
});

test('running again exposes a green that was only claimed, and a change to its own signers', async () => {
  const { store, place, root, git, init, lock, approved, apply } = project();
  await init();
  await lock();
  await approved({ 'src/add.js': `${BUGGY}// /home/someone\n` }, pemKey().file);
  const { id } = await apply();
  git('add', '-A');
  git('commit', '-qm', 'Fix');
  const fix = { ...readFix(store, id), stage: 'verified' };
  const rerun = async (signerFiles) => {
    const options = { bundleFile: '/none', signerFiles, surroundings: fix.opened.surroundings };
    return (await rerunFix(place, store, fix, options)).refusals.map(({ code }) => code);
  };
  expect(await rerun([])).toEqual(['still-red']);
  expect(await rerun([`${root}/src/add.js`])).toEqual(['signers-changed']);
  const { records, ...verification } = await verifyBundle(await exported(store, id));
  expect(verification).toMatchObject({ status: 'inconclusive', approvals: [{ status: 'redacted' }] });
  expect(records[0].checks).toContainEqual(expect.objectContaining({ id: 'patch', status: 'not-recomputable' }));
});

test('the advisory sees bounded inputs, falls back on a bad answer, and moves no stage', async () => {
  const { store, place, init, lock, diff, propose } = project();
  await init({ task: 'T'.repeat(9000) });
  await lock();
  await propose(diff({ 'src/add.js': FIXED + '// padding\n'.repeat(9000) }));
  const answer = {
    confidence: 'high',
    assumptions: ['a'],
    riskSignals: [],
    recommendedChecks: [],
    reviewQuestions: [],
  };
  const { baseUrl, requests } = await startApi('openai', [JSON.stringify(answer), 'Approved!', 'Approved!']);
  vi.stubEnv('OPENAI_API_KEY', KEY);
  const advise = async () => fixView(store, await advisePatch(place, { via: 'openai', model: 'm', baseUrl }));
  expect(await advise()).toMatchObject({
    stage: 'proposed',
    advisory: { ...answer, liveModelCall: true, model: 'served-model' },
  });
  expect(JSON.stringify(requests[0].body)).toContain('a + b');
  expect(JSON.stringify(requests[0].body).length).toBeLessThan(36_000);
  expect(await advise()).toMatchObject({
    stage: 'proposed',
    advisory: { liveModelCall: false, fallback: { version: 1 } },
  });
  vi.unstubAllEnvs();
});
