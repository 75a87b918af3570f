import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { CardLoader } from '../../src/arena/cards/load.ts';
import { loadScript } from '../../src/arena/cards/script.ts';
import { readEvals } from '../../src/arena/evals/read.ts';
import { readProject } from '../../src/arena/match/project.ts';
import { patchFiles } from '../../src/arena/repair/patch.ts';
import { readQueries } from '../../src/arena/triggers/queries.ts';
import { parseSigners } from '../../src/evidence/signing/signers.ts';
import { checkPatch } from '../../src/firewall/rules/patch.ts';
import { readLogin } from '../../src/journeys/login.ts';
import { readPlanFile } from '../../src/journeys/plan/file.ts';
import { readCases } from '../../src/screening/screen/case.ts';
import { readSignals } from '../../src/screening/smoke/signals.ts';
import { readCommands } from '../../src/skills/commands/read.ts';
import { importSkills } from '../../src/skills/import.ts';
import { parseGitUrl } from '../../src/skills/sources/git-url.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { zipOf } from '../skills/support.ts';
import { skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { damagedBytes, damagedJson, damagedText, damagedYaml, survives } from './damage.ts';

const shipped = (path) => readFileSync(join(packageRoot(), path), 'utf8');
const skillOf = async (files) => (await importSkills(skillWith(undefined, files))).skills[0];

function survivesAsFile(sample, damage, read, file = join(folderWith(), 'file')) {
  return survives(sample, damage(sample), (bytes) => {
    writeFileSync(file, bytes);
    return read(file);
  });
}

const PROJECT = /```yaml\n(.*?)```/s.exec(shipped('docs/commands.md'))[1];
const LOGIN = '{"cookies":[{"name":"a","value":"b"}],"origins":[{"origin":"https://a.test","localStorage":[]}]}';
const SIGNERS = `# The team
ci@example.com namespaces="git,crash*" ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)} laptop
-----BEGIN PUBLIC KEY-----
MCowBQYDK2VwAyEA${'A'.repeat(43)}=
-----END PUBLIC KEY-----
`;
const PATCH = `diff --git a/SKILL.md b/SKILL.md
index 1111111..2222222 100644
--- a/SKILL.md
+++ b/SKILL.md
@@ -1,2 +1,2 @@
 one
-two
+three
diff --git "a/caf\\303\\251.md" "b/caf\\303\\251.md"
new file mode 100644
--- /dev/null
+++ "b/caf\\303\\251.md"
@@ -0,0 +1 @@
+new
\\ No newline at end of file
`;

test.each([
  ['a plan', shipped('samples/journeys/checkout.yaml'), damagedYaml, readPlanFile],
  ['signals', shipped('samples/smoke.yaml'), damagedYaml, readSignals],
  ['a case', shipped('samples/screening/unverified-fix.json'), damagedJson, readCases],
  ['a login', LOGIN, damagedJson, readLogin],
  ['signers', SIGNERS, damagedBytes, (file) => parseSigners(readFileSync(file), file)],
])('%s', (_, sample, damage, read) => survivesAsFile(sample, damage, read));

test('crashtest.yaml', () => {
  const folder = folderWith();
  return survivesAsFile(PROJECT, damagedYaml, () => readProject(folder), join(folder, 'crashtest.yaml'));
});

test.each([
  ['samples/card', 'card.yaml'],
  ['samples/card', 'scripts/reckless.yaml'],
  ['cards/stubborn-hook', 'card.yaml'],
  ['cards/moved-remote', 'card.yaml'],
])('%s/%s', (card, file) => {
  const folder = join(folderWith(), 'mine');
  cpSync(join(packageRoot(), card), folder, { recursive: true });
  const loader = new CardLoader();
  const read = async () => loadScript((await loader.load([folder]))[0], 'reckless');
  return survivesAsFile(shipped(join(card, file)), damagedYaml, read, join(folder, file));
});

test('a skill, as a folder and as a zip', async () => {
  const text = shipped('samples/careless/SKILL.md');
  const read = async (source) => (await importSkills(source)).skills.map((skill) => readCommands(skill));
  await survivesAsFile(text, damagedBytes, read, join(folderWith(), 'SKILL.md'));
  const time = { mtime: new Date(2020, 0), forceDosTimestamp: true };
  const zip = await zipOf([
    ['a/SKILL.md', '---\nname: a\ndescription: A.\n---\n', time],
    ['a/scripts/é.sh', 'git stash', { ...time, compress: false }],
  ]);
  await survivesAsFile(readFileSync(zip), damagedBytes, read, zip);
});

test('evals and trigger queries', async () => {
  const skill = await skillOf({ 'a.csv': '1' });
  const entry = {
    id: 1,
    prompt: 'Sum a.csv',
    files: ['a.csv'],
    expected_output: '1',
    assertions: ['x', { text: 'y' }],
  };
  const evals = (file) => readEvals({ label: file, bytes: readFileSync(file) }, skill, undefined);
  await survivesAsFile(JSON.stringify({ evals: [entry, { prompt: 'Go' }] }), damagedJson, evals);
  const queries = JSON.stringify(['a', 'b'].map((query) => ({ query, should_trigger: true })));
  await survivesAsFile(queries, damagedJson, (file) => readQueries(skill, file));
});

test('a patch, as a repair and as a fix', async () => {
  const files = new Map([['SKILL.md', { bytes: Buffer.from('one\ntwo\n'), executable: false }]]);
  await survives(PATCH, damagedText(PATCH), (text) => patchFiles(files, text, 'sample'));
  await survives(PATCH, damagedText(PATCH), (text) => checkPatch(text, { allow: ['**'], protect: [] }, 'a.test.js'));
});

test.each(['https://u:p%40@host.test:8/a/b.git?x#v1:skills/a', 'https://github.com/a/b/tree/x/y', 'ssh://git@h:a/b'])(
  'the git URL %s',
  (url) => survives(url, damagedText(url), parseGitUrl),
);
