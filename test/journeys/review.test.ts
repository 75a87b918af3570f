import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { exportBundle } from '../../src/evidence/bundle/export.ts';
import { Store } from '../../src/evidence/store.ts';
import { findCase, scriptedPlan } from '../../src/journeys/catalogue/cases.ts';
import { approvePlan, proposePlan } from '../../src/journeys/plan/propose.ts';
import { confirmExport, previewIssue } from '../../src/journeys/review/export.ts';
import { escapeParagraphs } from '../../src/journeys/review/markdown.ts';
import { approveDraft, editDraft, rejectDraft, reopenDraft } from '../../src/journeys/review/moves.ts';
import { readReview } from '../../src/journeys/review/record.ts';
import { exportSettings } from '../../src/journeys/review/settings.ts';
import { startRun } from '../../src/journeys/run/run.ts';
import { startShop } from '../../src/journeys/shop/server.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { recheck } from '../../src/verify/contents.ts';
import { createContext } from '../../src/verify/kind.ts';
import { RIGS } from '../../src/verify/rigs.ts';
import { verifyBundle } from '../../src/verify/verify.ts';
import { filesHolding, newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { fakeGitHub, TOKEN } from './github.ts';

let [template, run] = ['', ''];

beforeAll(async () => {
  template = mkdtempSync(join(tmpdir(), 'crashtest-review-'));
  const [store, shop] = [new Store(template), await startShop('validation-missing')];
  const plan = proposePlan(
    store,
    { ...scriptedPlan(findCase('07'), shop.url), waitSeconds: 0.5 },
    { allowLocal: true },
  );
  approvePlan(store, plan.id, plan.planHash, 'flag');
  run = (await startRun(store, plan.id, { allowLocal: true }).finished).id;
  await shop.close();
  return () => {
    store.close();
    rmSync(template, { recursive: true });
  };
});

/** A copy of the store that holds one failed run. */
async function reviewing(github = undefined) {
  const hub = github ?? (await fakeGitHub());
  const home = folderWith();
  cpSync(template, home, { recursive: true });
  const store = new Store(home);
  onTestFinished(() => {
    vi.useRealTimers();
    store.close();
  });
  const read = () => readReview(store, run);
  const settings = (flags = {}) => exportSettings(flags, hub.env);
  const preview = (flags = {}, repo = undefined) => previewIssue(store, run, settings(flags), repo);
  const confirm = (given, flags = {}) => confirmExport(store, run, settings(flags), given, 'prompt');
  const send = (flags = {}, repo = undefined) => confirm(preview(flags, repo), flags);
  const approve = () => approveDraft(store, run, read().draftHash, 'prompt');
  return { ...hub, github: hub, home, store, read, preview, confirm, send, approve };
}

const refusal = (code) => expect.objectContaining({ code });
const later = (seconds) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + seconds * 1000 });

test('a review allows exactly its moves, keeps the original, and sends nothing until it is confirmed', async () => {
  const { store, read, approve, preview, confirm, requests, issues } = await reviewing();
  const { original, draftHash, evidence } = read();
  const moves = {
    edit: () => editDraft(store, run, { title: 'Ask @octocat', severity: 'high' }),
    approve,
    reject: () => rejectDraft(store, run),
    reopen: () => reopenDraft(store, run),
    preview,
  };
  const allowsOnly = (status, ...allowed) => {
    for (const [name, move] of Object.entries(moves))
      if (!allowed.includes(name)) expect(move, `${name} when ${status}`).toThrow(refusal('wrong-stage'));
    expect(read().status).toBe(status);
  };
  allowsOnly('draft', 'edit', 'approve', 'reject');
  for (const bad of [{ evidence: [] }, { title: ' ' }, { severity: 'dire' }, { reproductionSteps: [] }])
    expect(() => editDraft(store, run, bad)).toThrow(refusal('bad-draft'));
  expect(moves.edit()).toMatchObject({ original, evidence, edited: ['title', 'severity'] });
  expect(() => approveDraft(store, run, draftHash, 'flag')).toThrow(refusal('wrong-hash'));
  approve();
  allowsOnly('approved', 'reject', 'preview');
  const beforeRejection = preview();
  moves.reject();
  allowsOnly('rejected', 'reopen');
  moves.reopen();
  approve();
  await expect(confirm(beforeRejection)).rejects.toEqual(refusal('stale-hash'));
  const [older, newer] = [preview(), preview()];
  await expect(confirm(older)).rejects.toEqual(refusal('stale-hash'));
  await expect(confirm({ ...newer, hash: draftHash })).rejects.toEqual(refusal('wrong-hash'));
  await expect(confirm(newer, { allowRepo: ['acme/other'] })).rejects.toEqual(refusal('repo-not-allowed'));
  expect(() => preview({}, 'acme/other')).toThrow(refusal('repo-not-allowed'));
  expect(requests).toEqual([]);

  const [first, second] = await Promise.allSettled([confirm(newer), confirm(newer)]);
  expect([first, second]).toMatchObject([{ value: { existing: false } }, { reason: { code: 'already-exporting' } }]);
  expect(await confirm(older)).toMatchObject({ url: 'https://github.com/acme/shop/issues/1', existing: true });
  expect(issues).toMatchObject([{ title: '[Crashtest/HIGH] Ask ＠octocat', body: newer.body }]);
  expect(newer.body).toContain(evidence[0].screenshot);
  expect(newer.body).toContain('Edited in review: title, severity.');
  allowsOnly('exported');
});

test('an issue whose answer was lost is found, however late, closed, buried or elsewhere it is', async () => {
  const { approve, send, mishaps, issues, add, read, github } = await reviewing();
  approve();
  const arriving = new Promise((resolve) => mishaps.push(({ create }) => resolve(create)));
  await expect(send({ githubTimeout: 1 })).rejects.toEqual(refusal('github-failed'));
  await expect(send()).rejects.toEqual(refusal('export-unsettled'));
  const issue = Object.assign((await arriving)(), { state: 'closed' });
  for (let more = 0; more < 250; more++) add('acme/shop', { body: null });
  add('acme/shop', { body: issue.body, pull_request: {} });
  later(3600);
  await expect(send({ allowRepo: ['acme/other'] })).rejects.toEqual(refusal('export-unsettled'));
  expect(await send({ allowRepo: ['acme/shop,acme/other'] }, 'ACME/other')).toMatchObject({
    number: 1,
    existing: true,
  });
  expect(read()).toMatchObject({ status: 'exported', issue: { repo: 'acme/shop' } });
  const restored = await reviewing(github);
  restored.approve();
  expect(await restored.send()).toMatchObject({ number: 1, existing: true });
  expect(issues).toHaveLength(252);
});

test("a failure leaves the finding approved, and neither the token nor GitHub's words are stored", async () => {
  const { approve, send, mishaps, issues, read, home } = await reviewing();
  approve();
  const fails = async (status, words, headers = {}, body = {}) => {
    mishaps.push(({ answer }) => answer(status, { message: `Private words, ${TOKEN}`, ...body }, headers));
    await expect(send()).rejects.toThrow(words);
    expect(read().status).toBe('approved');
  };
  await fails(410, 'Switch its issues on');
  await fails(403, 'Try again in 7 s', { 'retry-after': '7' });
  await fails(307, 'It may have moved', { location: '/repos/acme/other/issues' });
  await fails(201, 'not in acme/shop', {}, { number: 1, html_url: 'https://github.com/acme/shop-2/issues/1' });
  later(31);
  await fails(502, 'answered 502');
  await expect(send()).rejects.toEqual(refusal('export-unsettled'));
  later(31);
  expect(await send()).toMatchObject({ existing: false });
  expect(issues).toHaveLength(1);
  expect([...filesHolding(home, TOKEN), ...filesHolding(home, 'Private words')]).toEqual([]);
});

test('the commands file one issue, although the first is killed once GitHub has it', async () => {
  const { home, env, mishaps, issues, read } = await reviewing();
  const user = newUser({ env: { ...env, CRASHTEST_HOME: home } });
  const review = (...args) => user.json('journey', 'review', ...args);
  const { draftHash } = await review('edit', run.slice(0, 8), '--title', 'An empty form gets through');
  expect(await review('approve', run, draftHash)).toMatchObject({ code: 2, error: { code: 'needs-confirmation' } });
  expect(await review('approve', run, draftHash, '--yes')).toMatchObject({ code: 0, status: 'approved' });
  const { token, hash } = await review('preview', run);
  const created = new Promise((resolve) => mishaps.push(({ create }) => resolve(create())));
  const { child, ended } = user.start('journey', 'review', 'confirm', token, hash, '--yes');
  await created;
  expect((await review('reject', run)).error.code).toBe('already-exporting');
  child.kill('SIGKILL');
  await ended;
  const { stdout } = await user.run('journey', 'review', 'preview', run);
  const again = await user.paste(`${stdout.trim().split('\n').at(-1)} --yes`);
  expect(again).toMatchObject({ code: 0, stdout: 'It is already filed, as https://github.com/acme/shop/issues/1\n' });
  expect(issues).toMatchObject([{ title: '[Crashtest/MEDIUM] An empty form gets through' }]);
  expect(read().attempts.map(({ state }) => state)).toEqual(['interrupted', 'finished']);
});

test('at a terminal, approve and confirm show what they ask about, and only a yes sends it', async () => {
  const { home, env, read, preview, issues, requests } = await reviewing();
  const user = newUser({ env: { ...env, CRASHTEST_HOME: home } });
  const answer = (word, ...args) => {
    const line = quoteAll(['node', join(packageRoot(), 'dist/bin/crashtest.js'), 'journey', 'review', ...args]);
    return user.paste(`echo ${word} | ${quoteAll(['script', '-qec', line, '/dev/null'])}`);
  };
  expect((await answer('y', 'approve', run, read().draftHash)).stdout).toContain('Approve this draft? [y/N]');
  expect(read().approvedBy).toBe('prompt');
  const { token, hash } = preview();
  const declined = await answer('n', 'confirm', token, hash);
  expect(declined.stdout).toMatch(/## Steps to reproduce.*Create this issue in acme\/shop\?/s);
  expect([declined.code, requests]).toEqual([2, []]);
  expect(await answer('yes', 'confirm', token, hash)).toMatchObject({ code: 0 });
  expect(issues).toHaveLength(1);
});

test('a bundle of a review verifies, and a change to what was approved, confirmed or filed is found', async () => {
  const { store, approve, preview, send } = await reviewing();
  editDraft(store, run, { title: 'An empty form gets through' });
  approve();
  const voided = preview();
  await send();
  const bundleOf = (id) => exportBundle(store, id, { rigs: RIGS, madeBy: 'test' });
  const bundle = await bundleOf(run);
  for (const each of [bundle, await bundleOf(voided.token)]) expect((await verifyBundle(each)).problems).toEqual([]);
  // A forger would compute the hashes afresh, so this goes straight to the verifiers.
  const foundAfter = (type, changes) => {
    const records = structuredClone(bundle.records).filter(({ kind }) => /review|export/.test(kind));
    for (const { body } of records.flatMap(({ events }) => events))
      if (body.type === type) Object.assign(body, changes);
    const context = createContext(
      records,
      () => undefined,
      () => false,
    );
    const checks = records.flatMap((record) => recheck(record, context));
    return checks.flatMap(({ check, differs }) => (differs ? check : []));
  };
  const { draft } = bundle.records.flatMap(({ events }) => events).find(({ body }) => body.draft).body;
  expect(foundAfter('draft-edited', { draft: { ...draft, title: 'Something else' } })).toEqual(['approved draft']);
  expect(foundAfter('draft-approved', { type: 'draft-rejected' })).toEqual(['consent']);
  expect(foundAfter('issue-filed', { repo: 'acme/other' })).toEqual(['consent']);
  expect(foundAfter('issue-filed', { type: 'draft-reopened' })).toEqual(['outcome']);
  expect(foundAfter('approved', { hash: voided.token })).toEqual(['confirmed hash']);
  expect(foundAfter('approved', { type: 'rejected' })).toEqual(['consent', 'outcome']);
});

test('settings that would send the token in the clear, or name no repository, are refused', () => {
  for (const githubApi of ['http://github.example', 'https://me:pw@github.example', 'github.example'])
    expect(() => exportSettings({ githubApi }, {})).toThrow(refusal('bad-url'));
  for (const repo of ['shop', 'acme/..', 'acme/shop/issues'])
    expect(() => exportSettings({ allowRepo: [repo] }, {})).toThrow(refusal('bad-repo'));
});

test('any text stays text: it formats nothing, and mentions and addresses are only ever code', () => {
  const markdown = new MarkdownIt({ html: true, linkify: false });
  const pieces = [...'`*_[]()<>#|~&$!-+=:\\ \n\t', '@octocat', '#12', 'https://a.example', '1.', '<!--', '&#64;', 'a'];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((parts) => parts.join(''));
  const squeezed = (text) => text.replace(/\s/g, '');
  fc.assert(
    fc.property(texts, (text) => {
      const tokens = markdown.parse(escapeParagraphs(text), {}).flatMap((token) => token.children ?? token);
      expect(tokens.filter(({ type }) => !/^(paragraph_\w+|text|softbreak|code_inline)$/.test(type))).toEqual([]);
      expect(squeezed(tokens.map(({ content }) => content).join(''))).toBe(squeezed(text));
      expect(tokens.filter(({ type, content }) => type === 'text' && /@\w|#\d|:\/\//.test(content))).toEqual([]);
    }),
    { seed: 10, numRuns: 1000 },
  );
});
