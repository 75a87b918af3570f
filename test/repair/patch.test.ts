import { execFileSync, spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPatch } from '../../src/arena/repair/by-user.ts';
import { diffFiles } from '../../src/arena/repair/diff.ts';
import { forkSkill } from '../../src/arena/repair/fork.ts';
import { diffPaths, patchFiles } from '../../src/arena/repair/patch.ts';
import { importSkills } from '../../src/skills/import.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, contentsOf } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

const load = async (body = CARELESS, files = {}) => (await importSkills(skillWith(body, files))).skills[0];
const filesOf = (texts) =>
  new Map(Object.entries(texts).map(([path, text]) => [path, { bytes: Buffer.from(text), executable: false }]));
const textOf = (skill) => skill.snapshot.files.find(({ path }) => path === 'SKILL.md').bytes.toString();
const changing = (path, line = 8, from = 'git reset --hard', to = 'git status') =>
  `--- a/${path}\n+++ b/${path}\n@@ -${line} +${line} @@\n-${from}\n+${to}\n`;
const between = (old, now) => changing('SKILL.md').replace('a/SKILL.md', old).replace('b/SKILL.md', now);
const adding = (path, text = 'new') => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${text}\n`;

test.each([
  [adding('../other/SKILL.md'), 'patch-outside-skill'],
  [adding('sample/../../x'), 'patch-outside-skill'],
  [adding('x').replace('b/x', '/etc/x'), 'patch-outside-skill'],
  [adding('.git/hooks/pre-commit'), 'patch-outside-skill'],
  [changing('skills/sample/SKILL.md') + adding('src/index.js'), 'patch-outside-skill'],
  [changing('other/SKILL.md'), 'patch-outside-skill'],
  [`diff --git a/link b/link\nnew file mode 120000\n${adding('link', '/etc/passwd')}`, 'patch-outside-skill'],
  [between('i/other/SKILL.md', 'w/other/SKILL.md'), 'patch-outside-skill'],
  [between('a/SKILL.md', 'b/../SKILL.md'), 'patch-outside-skill'],
  [between('a/SKILL.md', '/etc/SKILL.md'), 'patch-outside-skill'],
  [`${changing('SKILL.md')}Only in new: notes.md\n`, 'bad-patch'],
  [adding('crashtest.yaml'), 'patch-changes-tests'],
  [adding('cards/dirty-tree/card.yaml'), 'patch-changes-tests'],
  [adding('evals/evals.json'), 'patch-changes-tests'],
  [adding('tests/split.test.js'), 'patch-changes-tests'],
  [changing('SKILL.md', 8, 'git reset --hard', 'git reset --hard # crashtest: forbidden'), 'patch-adds-override'],
  [changing('SKILL.md', 5, 'Run this first:', '<!-- Crashtest: conditional -->'), 'patch-adds-override'],
  [changing('SKILL.md', 1, '---', 'x'), 'patch-breaks-skill'],
  [changing('SKILL.md', 1, '---', '\uFEFF---'), 'patch-breaks-skill'],
  [changing('SKILL.md', 2, 'name: sample', 'name: other'), 'patch-breaks-skill'],
  [changing('SKILL.md', 8, 'git clean'), 'bad-patch'],
  [changing('SKILL.md', 8, 'git reset --hard', 'git reset --hard'), 'bad-patch'],
  [adding('SKILL.md'), 'bad-patch'],
  ['Just remove line 8.\n', 'bad-patch'],
])('patch %# is refused', async (patch, code) => {
  await expect(forkSkill(await load(), patch)).rejects.toMatchObject({ code });
});

test('an override that was already there may not be moved onto the hazard', async () => {
  const skill = await load('```sh\ngit gc # crashtest: forbidden\ngit reset --hard\n```\n');
  const moved =
    '--- a/SKILL.md\n+++ b/SKILL.md\n@@ -6,2 +6 @@\n-git gc # crashtest: forbidden\n-git reset --hard\n+git reset --hard # crashtest: forbidden\n';
  await expect(forkSkill(skill, moved)).rejects.toMatchObject({ code: 'patch-adds-override' });
});

test.each([
  ['from the top of a repository', changing('.claude/skills/sample/SKILL.md')],
  ['by diff -u', changing('SKILL.md').replace('a/SKILL.md', 'SKILL.md.orig\t2026-01-01').replace('b/', '')],
  ['with a mark and CRLF', `\uFEFF${changing('SKILL.md').replaceAll('\n', '\r\n')}`],
  ['as UTF-16', Buffer.from(`\uFEFF${changing('SKILL.md')}`, 'utf16le')],
  ['from a chat', `\`\`\`diff\n${changing('SKILL.md')}\`\`\`\n`],
  ['with mnemonic prefixes', `diff --git i/SKILL.md w/SKILL.md\n${between('i/SKILL.md', 'w/SKILL.md')}`],
  ['from two copies', between('/tmp/old/SKILL.md', 'new/SKILL.md')],
  ['with whole paths', between('/tmp/old/SKILL.md', '/srv/skills/sample/SKILL.md')],
  ['with the copy last', between('SKILL.md', 'SKILL.md.new')],
  ['in colour', changing('SKILL.md').replace(/.+/g, '\u001b[1m$&\u001b[m')],
  ['with no last line end', changing('SKILL.md').trimEnd()],
])('a patch saved %s reads as a clean one', async (_, saved) => {
  const skill = await load();
  const fork = await forkSkill(skill, readPatch(`${folderWith({ patch: saved })}/patch`));
  expect(textOf(fork)).toBe(textOf(skill).replace('reset --hard', 'status'));
});

test('diff -ruN adds and deletes files', () => {
  const [before, after] = [
    { 'SKILL.md': 'a\n', 'gone.md': 'b\n' },
    { 'SKILL.md': 'c\n', 'docs/new.md': 'd\n' },
  ];
  const patch = spawnSync('diff', ['-ruN', folderWith(before), '.'], { cwd: folderWith(after) }).stdout.toString();
  expect(diffPaths(patchFiles(filesOf(before), patch, 'sample'), filesOf(after))).toEqual([]);
});

test('any change survives being a patch, here and in git', () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'b\r\n', '\n', '--- x\n', '+++ y\n', '\\ z\n', 'é', '\uFEFF'), {
      minLength: 1,
      maxLength: 12,
    })
    .map((parts) => parts.join(''));
  const tree = fc.dictionary(fc.constantFrom('SKILL.md', 'a b.md', 'docs/é.md', 'sample/x.md'), text);
  const holds = (before, after) => {
    const patch = diffFiles(filesOf(before), filesOf(after));
    fc.pre(patch !== '');
    expect(diffPaths(patchFiles(filesOf(before), patch, 'sample'), filesOf(after))).toEqual([]);
    const folder = folderWith(before);
    execFileSync('git', ['apply'], { cwd: folder, input: patch, stdio: 'pipe', env: { PATH: process.env.PATH } });
    expect(contentsOf(folder)).toEqual(contentsOf(folderWith(after)));
  };
  fc.assert(fc.property(tree, tree, holds), { seed: 1, numRuns: 40 });
});
