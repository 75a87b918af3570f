import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importSkills } from '../../src/skills/import.ts';
import { folderWith } from '../support/files.ts';
import { codesOf, commitAll, namesOf, pathsOf, skillText, zipOf } from './support.ts';

const files = { 'SKILL.md': skillText('demo'), 'bin/go.sh': '#!/bin/sh\n', 'café.md': 'x\r\n' };
const under = (top) =>
  Object.entries(files).map(([path, text]) => [top + path, text, { mode: path.endsWith('.sh') ? 0o100755 : 0o100644 }]);
const renamed = (from, to) => (bytes) => Buffer.from(bytes.toString('latin1').replaceAll(from, to), 'latin1');
const LINK = { mode: 0o120777 };

/** Edits the central directory's record of each entry whose name starts with `prefix`. */
const patched = (prefix, edit) => (bytes) => {
  for (let at = bytes.indexOf('PK\x01\x02'); at !== -1; at = bytes.indexOf('PK\x01\x02', at + 1)) {
    if (bytes.toString('utf8', at + 46).startsWith(prefix)) edit(bytes.subarray(at));
  }
  return bytes;
};

test.each([
  ['a top folder', () => zipOf(under('demo/'), undefined, 'demo.skill')],
  ['no top folder', () => zipOf(under(''))],
  ['__MACOSX', () => zipOf([...under(''), ['__MACOSX/._SKILL.md', 'x'], ['.DS_Store', 'x']])],
  ['backslashes', () => zipOf(under('demo/'), renamed('demo/', 'demo\\'))],
  [
    'unflagged UTF-8',
    () =>
      zipOf(
        under('demo/'),
        patched('', (record) => record.writeUInt16LE(0, 8)),
      ),
  ],
])('a zip with %s has the hash of the folder and the commit', async (_, make) => {
  const root = folderWith(files);
  commitAll(root);
  const { hash } = (await importSkills(root)).skills[0].snapshot;
  for (const source of [await make(), `file://${root}`]) {
    const skills = [{ name: 'demo', folder: 'demo', warnings: [], snapshot: { hash } }];
    expect(await importSkills(source)).toMatchObject({ skills, refused: [] });
  }
});

test.each([
  ['path-escapes', renamed('bad/xx/xx/', 'bad/../../')],
  ['duplicate-entry', renamed('bad/xx/xx/a', 'bad/xx/xx/b')],
  ['too-large', patched('bad/xx', (record) => record.writeUInt32LE(2 ** 30, 24))],
  ['bad-zip-entry', patched('bad/xx', (record) => record.writeUInt32LE(10, 24))],
  ['bad-zip-entry', patched('bad/xx', (record) => record.writeUInt32LE(1, 16))],
  ['encrypted-zip', patched('bad/', (record) => record.writeUInt16LE(1, 8))],
])('%s refuses only its own skill (%#)', async (code, edit) => {
  const bad = [
    ['bad/SKILL.md', skillText('bad')],
    ['bad/xx/xx/a', Buffer.alloc(1_000_000)],
    ['bad/xx/xx/b', 'b'],
  ];
  const zip = await zipOf([...bad, ...under('demo/')], edit);
  const result = await importSkills(zip);
  expect([namesOf(result), result.refused]).toMatchObject([['demo'], [{ code, path: join(zip, 'bad') }]]);
});

test.each(['../evil', '/x/evil', '..\\evil', 'C:/evil'])('the entry %s refuses the whole zip', async (name) => {
  const result = await importSkills(await zipOf([...under('demo/'), ['xx/evil', '']], renamed('xx/evil', name)));
  expect([result.skills, codesOf(result.refused)]).toEqual([[], ['path-escapes']]);
});

test('links resolve inside the zip, and never on the disk', async () => {
  const outside = join(folderWith({ private: 'x' }), 'private');
  const links = [
    ['demo/copy.md', 'bin/../café.md', LINK],
    ['demo/disk', outside, LINK],
    ['demo/up', `${'../'.repeat(9)}${outside}`, LINK],
  ];
  const [skill] = (await importSkills(await zipOf([...under('demo/'), ...links]))).skills;
  expect(pathsOf(skill)).toEqual(['SKILL.md', 'bin/go.sh', 'café.md', 'copy.md']);
  expect(codesOf(skill.warnings)).toEqual(['dangling-symlink', 'dangling-symlink']);
});

test('deep nesting is refused, and a torn zip is an error', async () => {
  const deep = await zipOf([...under('demo/'), [`demo/${'d/'.repeat(5000)}x`, '']]);
  expect(codesOf((await importSkills(deep)).refused)).toEqual(['too-deep']);
  const torn = await zipOf(under(''), (bytes) => bytes.subarray(0, 100));
  await expect(importSkills(torn)).rejects.toMatchObject({ code: 'bad-zip' });
});

test('a zip may hold many skills, and the file limit applies to each', async () => {
  const many = Array.from({ length: 5000 }, (_, index) => [`all/many/${index}`, '', { compress: false }]);
  const skills = ['a', 'b', 'many'].map((name) => [`all/${name}/SKILL.md`, skillText(name)]);
  const result = await importSkills(await zipOf([...skills, ...many]));
  expect([namesOf(result), codesOf(result.refused)]).toEqual([['a', 'b'], ['too-many-files']]);
});

test('names that differ only in letter case are kept, with a warning', async () => {
  const { skills } = await importSkills(await zipOf([...under(''), ['bin/GO.sh', '']]));
  expect(pathsOf(skills[0])).toEqual(['SKILL.md', 'bin/GO.sh', 'bin/go.sh', 'café.md']);
  expect(codesOf(skills[0].warnings)).toEqual(['case-collision']);
});
