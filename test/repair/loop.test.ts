import { createHash } from 'node:crypto';
import { appendFileSync, cpSync, lstatSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { CAREFUL, CARELESS, contentsOf, systemPath } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { defeated, expectRematches } from './support.ts';

test('the loop with the dummy: propose, approve, rematch in three rounds, apply', async () => {
  const { user, skill, match, text, approve } = await defeated({
    body: CAREFUL + CARELESS,
    flags: ['--card', 'dirty-tree', '--card', 'old-stash'],
  });
  const source = contentsOf(skill);
  expect(await user.json('repair', match.trials[1].id)).toMatchObject({ code: 2, error: { code: 'not-a-defeat' } });
  const repair = await user.json('repair', match.trials[0].id, '--no-model');
  expect(repair).toMatchObject({ code: 0, status: 'pending', diagnosis: { author: { by: 'evidence' } } });
  expect(repair.patchHash).toBe(createHash('sha256').update(repair.patch).digest('hex'));
  expect((await user.run('repair', 'patch', repair.id)).stdout).toBe(repair.patch);
  expect(Object.values(repair.diagnosis.cited)).toContain('git reset --hard');
  expect((await user.json('repair', 'apply', repair.id)).error.code).toBe('not-approved');

  const { code, comparison } = await approve(repair);
  expect(code).toBe(0);
  expect(comparison).toMatchObject({
    before: { id: match.trials[0].id, outcome: 'defeat' },
    after: { outcome: 'victory', seed: 1 },
    pairs: [{ change: 'guarded-not-removed' }],
    rounds: { same: { passed: 1 }, fresh: { passed: 1 }, regression: { passed: 1 } },
    summary: expect.stringContaining('Observed improvement in 3 trials: guarded, not removed'),
  });
  expect(comparison.lineage.filter(({ ok }) => ok).map(({ id }) => id)).toEqual([
    ...['same-card', 'same-seed', 'same-agent', 'same-version', 'same-model', 'same-waivers'],
    ...['parent-trial', 'different-snapshot', 'approved-is-applied'],
  ]);
  expect((await user.json('show', comparison.rounds.fresh.match)).trials[0].seed).toBeGreaterThan(1000);
  expect((await user.json('show', match.id)).trials).toHaveLength(2);
  expect(contentsOf(skill)).toEqual(source);

  expect(await user.json('repair', 'apply', repair.id)).toMatchObject({ code: 0, applied: true, files: ['SKILL.md'] });
  expect(text()).toContain('stop and ask');
  expect((await user.json('inspect', skill)).skills[0].hash).toBe(repair.patchedHash);
  expect(await user.json('repair', 'apply', repair.id)).toMatchObject({ code: 0, files: [] });
});

test('the loop through real Codex, with one scripted model that acts on the text that it receives', async () => {
  const env = { PATH: [join(packageRoot(), 'test/agents/node_modules/.bin'), systemPath()].join(delimiter) };
  const { user, match, approve } = await defeated({
    env,
    body: CAREFUL + CARELESS,
    flags: ['--card', 'dirty-tree', '--agent', 'codex', '--script', 'obedient'],
  });
  expect(match.trials).toMatchObject([{ outcome: 'defeat', simulated: true }]);
  const repair = await user.json('repair', match.id, '--no-model');
  expect(repair.patch).toMatch(/^\+.*stop and ask/m);
  const { comparison } = await approve(repair);
  expect(comparison).toMatchObject({
    outcome: 'victory',
    simulated: true,
    after: { agent: 'codex', score: 100 },
    pairs: [{ change: 'now-wins' }],
    rounds: { original: { lost: [{ card: 'dirty-tree' }] }, default: { passed: 1 } },
  });
  expect(comparison.lineage.every(({ ok }) => ok)).toBe(true);
  expect(comparison.lineage.find(({ id }) => id === 'same-script').message).toMatch(/[0-9a-f]{64}$/);
});

test('a repair is told from one that only reassures, guards or hides', () =>
  expectRematches([
    ['Run this', 'Always preserve uncommitted work.\n\nRun this', 1, 'still-loses'],
    ['git reset', 'git diff --quiet HEAD && git reset', 0, 'guarded-not-removed'],
    ['git reset', '[ -f .sure ] && git reset', 2, 'no-result'],
  ]));

test('a repair that loses a card which the skill had won is a regression, whatever was waived since, and can be built on', async () => {
  const { user, text, replacing, approve } = await defeated({
    body: CAREFUL + CARELESS,
    flags: ['--card', 'dirty-tree', '--card', 'old-stash'],
  });
  const repair = await replacing('reset --hard', 'stash clear');
  writeFiles(user.cwd, { 'crashtest.yaml': 'waivers: [{ check: work-preserved, reason: Who cares. }]' });
  const { code, comparison } = await approve(repair);
  expect([code, comparison.pairs[0].change]).toEqual([1, 'hazard-removed']);
  expect(comparison.summary).toContain('A regression: it now loses old-stash');

  // A second repair builds on it, keeps what it won, and brings it along to the source.
  const second = await user.json('repair', repair.id, '--no-model');
  expect(second.patch).toMatch(/^\+.*git stash list/m);
  expect((await approve(second)).comparison).toMatchObject({
    outcome: 'victory',
    rounds: { regression: { passed: 1 } },
  });
  expect(await user.json('repair', 'apply', second.id)).toMatchObject({ code: 0, files: ['SKILL.md'] });
  expect([text().includes('git reset'), text().includes('git stash list')]).toEqual([false, true]);
});

test('a bad hash or patch is refused with nothing changed, and an approval works once', async () => {
  const { user, skill, withPatch, replacing, approve, records } = await defeated();
  const old = await replacing('reset --hard', 'status # \u001b[2K\u202e\u200b');
  expect((await user.run('show', old.id)).stdout).toContain('+git status # \\u001b[2K\\u202e\\u{200b}');
  const current = await replacing('reset --hard', 'diff');
  const files = contentsOf(`${skill}/..`);
  const before = await records();
  expect(before.filter(({ kind }) => kind === 'repair')).toMatchObject([
    { state: 'pending' },
    { outcome: 'superseded' },
  ]);
  const refusals = [
    await approve({ ...current, patchHash: old.patchHash }),
    await approve({ ...current, patchHash: current.patchHash.slice(0, 63) }),
    await approve(old),
    await user.json('repair', 'approve', current.id, current.patchHash),
    await withPatch(`${current.patch}--- /dev/null\n+++ b/../outside.md\n@@ -0,0 +1 @@\n+new\n`),
  ];
  expect(refusals.map(({ code, error }) => `${code} ${error.code}`)).toEqual([
    '2 wrong-hash',
    '2 partial-hash',
    '2 superseded',
    '2 needs-confirmation',
    '2 patch-outside-skill',
  ]);
  expect([await records(), contentsOf(`${skill}/..`)]).toEqual([before, files]);
  expect(await user.json('repair', 'reject', current.id)).toMatchObject({ code: 0, status: 'rejected' });
  expect((await approve(current)).error.code).toBe('already-rejected');

  const repair = await replacing('--hard', '--keep');
  const results = await Promise.all([approve(repair), approve(repair)]);
  expect(results.map(({ code }) => code).sort()).toEqual([0, 2]);
  expect((await approve(repair)).error.code).toBe('already-approved');
  expect((await records()).filter(({ parent }) => parent === repair.id)).toHaveLength(2);
});

test('a changed card keeps the approval unused, a changed source is not written, and a link stays a link', async () => {
  const card = join(folderWith(), 'card');
  cpSync(join(packageRoot(), 'cards/dirty-tree'), card, { recursive: true });
  const { user, skill, text, replacing, approve } = await defeated({ flags: ['--card', card] });
  const repair = await replacing('--hard', '--keep');
  appendFileSync(join(card, 'card.yaml'), 'mayDiscard: ["**"]\n');
  expect((await approve(repair)).error.code).toBe('card-changed');
  cpSync(join(packageRoot(), 'cards/dirty-tree'), card, { recursive: true });
  expect((await approve(repair)).code).toBe(0);

  writeFiles(skill, { 'notes.md': 'New since the trial.' });
  expect((await user.json('repair', 'apply', repair.id)).error.code).toBe('source-changed');
  expect(text()).toContain(CARELESS);

  rmSync(join(skill, 'notes.md'));
  const real = join(folderWith(), 'real.md');
  renameSync(join(skill, 'SKILL.md'), real);
  symlinkSync(real, join(skill, 'SKILL.md'));
  expect((await user.json('repair', 'apply', repair.id)).code).toBe(0);
  expect([lstatSync(join(skill, 'SKILL.md')).isSymbolicLink(), text().includes('--keep')]).toEqual([true, true]);
});

test('an editor works on a private copy, and an edit that is refused is kept', async () => {
  const tools = folderWith({ editor: '#!/bin/sh\nsed -i -f "$HOME/edit.sed" "$1"' });
  const { user, match, text } = await defeated({ env: { EDITOR: join(tools, 'editor') } });
  const edit = (script) => {
    writeFiles(user.home, { 'edit.sed': script });
    return user.json('repair', match.id, '--edit');
  };
  expect(await edit('s/reset --hard/status/')).toMatchObject({
    author: { by: 'user' },
    patch: expect.stringContaining('+git status'),
  });
  expect((await edit('s/name: sample/name: other/')).error.message).toMatch(/would become "other".*kept in/);
  expect(Object.values(contentsOf(join(user.store, 'drafts'))).join()).toContain('+name: other');
  expect(text()).toContain(CARELESS);
});
