import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { importSkills } from '../../src/skills/import.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { codesOf, importDemo, namesOf, pathsOf, skillText } from './support.ts';

function linked(files, links) {
  const root = folderWith(files);
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(target, join(root, path));
  }
  return root;
}

test('a folder, its SKILL.md and a link to it are the same skill', async () => {
  const root = linked({ 'demo/SKILL.md': skillText('demo'), 'demo/a.md': '' }, { 'other/demo': '../demo' });
  const { skills } = await importSkills(join(root, 'demo'));
  for (const source of ['demo/SKILL.md', 'other/demo/']) {
    expect(await importSkills(join(root, source))).toMatchObject({
      skills: [{ folder: 'demo', warnings: [], snapshot: { hash: skills[0].snapshot.hash } }],
      localPaths: [join(root, 'demo')],
    });
  }
});

test('clutter is left out quietly, and installed packages with a warning', async () => {
  const extras = ['.git/config', '.DS_Store', '._a', '__pycache__/a.pyc', 'node_modules/a/index.js', '.gitignore'];
  const { skill } = await importDemo(skillText('demo'), Object.fromEntries(extras.map((path) => [`demo/${path}`, ''])));
  expect([pathsOf(skill), codesOf(skill.warnings)]).toEqual([['.gitignore', 'SKILL.md'], ['dependencies-left-out']]);
});

test('a collection has dot-folders, survives bad links and lists each skill once', async () => {
  const root = linked(
    { 'all/.claude/skills/a/SKILL.md': skillText('a'), 'all/b/SKILL.md': skillText('b'), 'c/SKILL.md': skillText('c') },
    {
      'all/.agents/skills/b': '../../b',
      'all/.gemini/b/SKILL.md': '../../b/SKILL.md',
      'all/c': '../c',
      'all/up': '..',
      'all/self': 'self',
      'all/gone/SKILL.md': 'nowhere',
    },
  );
  const result = await importSkills(join(root, 'all'));
  expect(result.skills.map(({ path }) => path)).toEqual(
    ['.claude/skills/a', 'b', 'c'].map((at) => join(root, 'all', at)),
  );
  expect(codesOf(result.refused)).toEqual(['dangling-link', 'dangling-link']);
  expect(result.localPaths).toEqual([join(root, 'all'), join(root, 'c')]);
});

test('a linked SKILL.md is read, unless it leads to something that is not a skill', async () => {
  const root = linked(
    { 'text.md': skillText('a'), token: 'made-up-token' },
    { 'all/a/SKILL.md': '../../text.md', 'all/b/SKILL.md': '../../token' },
  );
  const result = await importSkills(join(root, 'all'));
  expect(result.skills).toMatchObject([{ name: 'a', warnings: [{ code: 'symlinked-entry', skippedBy: ['codex'] }] }]);
  expect(codesOf(result.refused)).toEqual(['path-escapes']);
  expect(result.localPaths).toContain(join(root, 'text.md'));
});

test('links in a skill are copied only while they stay inside', async () => {
  const root = linked(
    { 'demo/SKILL.md': skillText('demo'), 'demo/refs/a.md': '', 'demo/.git/config': '', private: '' },
    { 'demo/copy': 'refs', 'demo/g': '.git/config', 'demo/gone': 'x', 'demo/loop': '.', 'demo/out': '../private' },
  );
  const [skill] = (await importSkills(join(root, 'demo'))).skills;
  expect(pathsOf(skill)).toEqual(['SKILL.md', 'copy/a.md', 'refs/a.md']);
  expect(codesOf(skill.warnings)).toEqual(['outside-symlink', 'dangling-symlink', 'symlink-loop', 'outside-symlink']);
});

test('a FIFO never blocks', async () => {
  const root = folderWith({ 'a/SKILL.md': skillText('a'), 'b/x': '' });
  execFileSync('mkfifo', ['a/pipe', 'b/SKILL.md', 'pipe.zip'], { cwd: root });
  const { skills, refused } = await importSkills(root);
  expect([codesOf(skills[0].warnings), codesOf(refused)]).toEqual([['special-file'], ['not-a-file']]);
  await expect(importSkills(join(root, 'pipe.zip'))).rejects.toMatchObject({ code: 'unknown-source' });
});

test('limits apply to each skill', async () => {
  const root = folderWith({
    ...Object.fromEntries(['big', 'deep', 'fine', 'many'].map((name) => [`${name}/SKILL.md`, skillText(name)])),
    ...Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`many/${index}`, ''])),
    'big/data': '',
    [`deep/${'d/'.repeat(70)}x`]: '',
  });
  truncateSync(join(root, 'big/data'), 101 * 1024 * 1024);
  const result = await importSkills(root);
  expect([namesOf(result), codesOf(result.refused)]).toEqual([['fine'], ['too-large', 'too-deep', 'too-many-files']]);
});

test('different skills with one name are both listed, with a warning', async () => {
  const { skills } = await importSkills(
    folderWith({ 'x/a/SKILL.md': skillText('a'), 'y/a/SKILL.md': skillText('a', 'B') }),
  );
  expect(skills.map(({ warnings }) => codesOf(warnings))).toEqual([['duplicate-name'], ['duplicate-name']]);
});

test('a source that is missing, holds no skill or is cancelled is an error', async () => {
  const root = folderWith({ 'README.md': '' });
  await expect(importSkills(join(root, 'gone'))).rejects.toMatchObject({ code: 'source-not-found' });
  await expect(importSkills(root)).rejects.toMatchObject({ code: 'no-skills' });
  await expect(importSkills(root, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
});

test('the source is never written to, and later edits leave the snapshot alone', async () => {
  const root = folderWith({ 'SKILL.md': skillText('demo'), 'bin/go.sh': '#!/bin/sh\n' });
  const changeTimes = () =>
    ['.', ...readdirSync(root, { recursive: true })].map((path) => [path, statSync(join(root, path)).ctimeMs]);
  const before = changeTimes();
  const [{ snapshot }] = (await importSkills(root)).skills;
  expect(changeTimes()).toEqual(before);
  writeFiles(root, { 'bin/go.sh': 'changed' });
  expect(snapshot.files[1]).toMatchObject({ bytes: Buffer.from('#!/bin/sh\n'), executable: true });
});
