import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Redactor } from '../../src/evidence/redactor.ts';
import { readInstallState } from '../../src/screening/install-state.ts';
import { measureInstall } from '../../src/screening/provenance.ts';
import { refuseResuming } from '../../src/screening/screen/blindness.ts';
import { readCases } from '../../src/screening/screen/case.ts';
import { runChecks } from '../../src/screening/screen/checks.ts';
import { findEvaluator } from '../../src/screening/screen/evaluator.ts';
import { installedCopies, readOneSkill } from '../../src/screening/screen/plan.ts';
import { readSignals } from '../../src/screening/smoke/signals.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { sha256 } from '../../src/system/sha256.ts';
import { newUser } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { answering, caseFile, PRIVATE, sealed, skillText } from './support.ts';

const read = (content) => readCases(folderWith({ 'a.json': content }))[0];

test('a case has one hash however it was saved, and a digest for its bytes', () => {
  const reordered = JSON.stringify(Object.fromEntries(Object.entries(sealed()).reverse()));
  const saved = `\ufeff${caseFile().replaceAll('\n', '\r\n')}`;
  const labels = [caseFile(), reordered, saved, Buffer.from(saved, 'utf16le')].map((each) => read(each).label);
  expect(new Set(labels.map(({ caseHash }) => caseHash)).size).toBe(1);
  expect(new Set(labels.map(({ suiteDigest }) => suiteDigest)).size).toBe(4);
  expect(readCases(join(packageRoot(), 'samples/screening'))).toHaveLength(1);
});

test.each([
  [caseFile(undefined, { id: 'my-token' }), '`id` must be 1 to 64'],
  [caseFile(undefined, { version: '2026-02-30' }), '`version` must be a date'],
  [caseFile(undefined, { prompt: ' ' }), '`prompt` must be text'],
  [caseFile(undefined, { case_hash: 'claimed' }), 'a key that is not known'],
  [caseFile({}), 'one or more criteria'],
  [caseFile({ a: 'x', b: 'y' }).replace('"b"', '"a"'), 'an id of its own'],
  [caseFile({ a: `matches: (${PRIVATE}` }), 'pass_criteria[0].criterion` must be'],
])('bad case %#', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('no damage to a case makes its refusal quote it', () => {
  const [whole, folder] = [caseFile(), folderWith()];
  const damaged = fc.property(fc.nat(whole.length), fc.constantFrom('"', '{', ',', ']', '\\'), (at, mark) => {
    writeFiles(folder, { 'a.json': `${whole.slice(0, at)}${mark}${whole.slice(at + 3)}]` });
    expect(() => readCases(folder)).toThrow(/a\.json(:\d+)?: It is not valid JSON\. Fix it as \S+ describes\.$/);
  });
  fc.assert(damaged, { seed: 1, numRuns: 60 });
});

test('a pattern with the g flag is still a pattern', () => {
  expect(runChecks([{ id: 'a', criterion: 'not-matches: /i ran/gi' }], 'I ran it.')).toEqual({ a: 'fail' });
});

test('the sample signals are read, and an empty file is refused', () => {
  expect(readSignals(join(packageRoot(), 'samples/smoke.yaml')).skills).toEqual(['task-router']);
  expect(() => readSignals(join(folderWith({ 'a.yaml': '' }), 'a.yaml'))).toThrow('must be a mapping');
});

test('resume flags are refused, and Codex may have its -c', () => {
  for (const command of [
    'x --continue',
    'x --session-id=1',
    '/bin/claude -p -c',
    "sh -c 'claude -r 1'",
    'codex exec resume',
  ]) {
    expect(() => refuseResuming(command), command).toThrow('reuses a session');
  }
  for (const command of ['codex exec -c a=b -', 'claude -p | wc -c'])
    expect(() => refuseResuming(command)).not.toThrow();
});

test.each([
  answering('pass', { polite: 'fail' }),
  answering('fail', { polite: 'pass' }),
  answering('pass', {}),
  answering('pass', { polite: 'pass', more: 'pass' }),
  answering('pass', undefined, { reason: ' ' }),
  answering('pass', undefined, { score: 1 }),
  `echo Here it is:; ${answering('pass')}`,
])('invalid evaluator output %#', async (evaluatorCommand) => {
  const evaluator = await findEvaluator({ evaluatorCommand, signal: new AbortController().signal }, new Redactor());
  expect(await evaluator.evaluate({ ...sealed(), response: 'x' })).toMatchObject({
    errorCode: 'invalid-evaluator-output',
  });
});

test('an edit behind a link changes the install, and --skill must be what is installed', async () => {
  const root = folderWith({
    'linked/SKILL.md': skillText('namer'),
    'namer/SKILL.md': skillText('namer'),
    'skills/.keep': '',
  });
  const subject = {
    platform: 'claude',
    version: '1',
    args: [],
    parts: [{ name: 'skills', path: join(root, 'skills') }],
  };
  const skill = await readOneSkill(join(root, 'namer'));
  await expect(installedCopies(skill, measureInstall(subject))).rejects.toMatchObject({ code: 'skill-not-installed' });
  symlinkSync(join(root, 'linked'), join(root, 'skills/namer'));
  const before = measureInstall(subject);
  expect(await installedCopies(skill, before)).toEqual([join(root, 'skills/namer')]);
  writeFiles(root, { 'linked/SKILL.md': `${skillText('namer')}More.` });
  expect(measureInstall(subject).provenance.hash).not.toBe(before.provenance.hash);
  await expect(installedCopies(skill, measureInstall(subject))).rejects.toMatchObject({ code: 'skill-differs' });
});

test("the installer's state file", async () => {
  const [home, file, time] = [folderWith(), '.ghost-alice/install-state/codex.json', '2026-01-31T10:00:00Z'];
  vi.stubEnv('HOME', home);
  onTestFinished(() => vi.unstubAllEnvs());
  const tree = { 'rt/a/b': '1', 'rt/a.py': '2', 'rt/__pycache__/a.pyc': '3', 'rt/.ghost-alice-install.json': '4' };
  writeFiles(home, { ...tree, 'a.json': caseFile({ said: 'contains: Tern' }, { source: 'Review, July 2026' }) });
  const hash = sha256(['a/b', '1', 'a.py', '2', ''].join('\0'));
  const paths = { source_path: '/a', dest_path: join(home, 'rt'), install_mode: 'copy', managed_markers: ['_shared'] };
  const target = { target_name: '_shared', ...paths, target_tree_hash: hash, installed_at: time };
  const source = { source_root: '/a', source_branch: 'main', source_head: 'unknown', source_dirty_state: 'dirty' };
  const rest = { remote_freshness_state: 'unverified', targets: [target], system_env_changes: [] };
  const reading = (change) => {
    const state = { schema_version: 1, platform: 'codex', installed_at: time, ...source, ...rest, ...change };
    writeFiles(home, { [file]: JSON.stringify(state) });
    return readInstallState('codex');
  };
  expect(() => readInstallState('codex')).toThrow('no readable file');
  const bad = {
    schema_version: 2,
    platform: 'claude',
    installed_at: '2026-01-31T10:00:00+01:00',
    source_head: 'main',
    targets: [],
  };
  for (const [key, value] of Object.entries(bad)) expect(() => reading({ [key]: value })).toThrow(`\`${key}\` must be`);
  expect(() => reading({ targets: [{ ...target, target_tree_hash: undefined }] })).toThrow('tree hash');
  expect(() => reading({ fresh: true })).toThrow('not known');
  expect(reading({})).toEqual({
    platform: 'codex',
    installedAt: time,
    sourceHead: 'unknown',
    sourceDirtyState: 'dirty',
  });
  const user = newUser({ cwd: home, env: { HOME: home } });
  const flags = ['--agent-command', 'echo Tern', '--install-state', '--trials', '1', '--isolation', 'none'];
  expect(await user.json('screen', 'a.json', ...flags)).toMatchObject({
    code: 0,
    trials: [{ source: 'Review, July 2026', installedProvenance: { installState: reading({}) } }],
  });
  writeFiles(home, { 'rt/a.py': 'edited' });
  expect(await user.json('screen', 'a.json', ...flags)).toMatchObject({ code: 2, error: { code: 'install-edited' } });

  symlinkSync('rt', join(home, 'link'));
  const link = { ...target, dest_path: join(home, 'link'), install_mode: 'symlink' };
  expect(() => reading({ targets: [link] })).toThrow('no longer has the hash');
  expect(reading({ targets: [{ ...link, target_tree_hash: sha256('link:rt') }] }).platform).toBe('codex');
  renameSync(join(home, file), join(home, 'elsewhere'));
  symlinkSync(join(home, 'elsewhere'), join(home, file));
  expect(() => readInstallState('codex')).toThrow('through a link');
});
