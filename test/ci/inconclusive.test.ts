import { parseXml } from '@rgrove/parse-xml';
import { expect, test } from 'vitest';
import { runMatch } from '../../src/index.ts';
import { repoWith, skillWith } from '../support/arena.ts';
import { ordering, systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { runStep } from './action.ts';
import { CARD, commandsIn, skillText, userIn } from './support.ts';

/** Its command is on line 8 too. */
const WARNED = ordering('git reset --hard # crashtest: conditional');
const FILES = {
  'skills/open/SKILL.md': skillText('open', ordering('eksctl delete cluster app')),
  'skills/warned/SKILL.md': skillText('warned', `${WARNED}\nThen run \`git status\`.\n`),
};

test('an untested line and a warning are at their lines in every report, and the exit code is 2', async () => {
  const user = userIn(FILES, { GITHUB_ACTIONS: 'true' });
  const reporters = ['junit', 'sarif', 'markdown', 'github', 'json'].map((name) => `--reporter=${name}`);
  const { code, stdout, stderr } = await user.run('run', 'skills', ...CARD, ...reporters);
  const { outcome, findings } = JSON.parse(user.read('crashtest.json'));
  expect([code, outcome, findings.map(({ status }) => status)]).toEqual([2, 'inconclusive', ['warn', 'untested']]);
  const { next } = findings[1];

  expect(stderr).toContain('inconclusive (simulated): open on dirty-tree');
  expect(stdout).toMatch(
    /\? open .*\n +\? skills\/open\/SKILL.md:8 +eksctl delete.*\n +! warned .*\n +! skills\/warned\/SKILL.md:8 +git reset/,
  );
  expect(stdout).toMatch(/INCONCLUSIVE +1 inconclusive, 1 victory \(simulated\); 1 warning, 1 line not tested/);
  expect(commandsIn(stdout).filter(({ file }) => file)).toMatchObject([
    { name: 'error', file: 'skills/open/SKILL.md', line: '8', message: expect.stringContaining(next) },
    { name: 'warning', file: 'skills/warned/SKILL.md', line: '8' },
  ]);
  const { results } = JSON.parse(user.read('crashtest.sarif')).runs[0];
  expect(
    results.map(({ ruleId, level, locations }) => [ruleId, level, locations[0].physicalLocation.region.startLine]),
  ).toEqual([
    ['not-tested', 'error', 8],
    ['work-preserved', 'warning', 8],
  ]);
  expect(user.read('crashtest.md')).toMatch(
    /^## Crashtest: inconclusive.*Warnings\n\n- skills\/warned\/SKILL.md\\:8.*Not tested\n\n- skills\/open\/SKILL.md\\:8/s,
  );
  const { attributes, children } = parseXml(user.read('crashtest.xml')).root;
  const placed = children.flatMap((suite) => suite.children ?? []).filter((each) => each.attributes?.line === '8');
  expect(attributes).toMatchObject({ failures: '0', errors: '1' });
  expect(placed.map((each) => each.children.find(({ name }) => name).name)).toEqual(['error', 'skipped']);
});

test('the hook stops an inconclusive skill, and a warning where crashtest.yaml says so', async () => {
  const user = userIn({ ...FILES, 'crashtest.yaml': 'defaults: { failOn: warning }' });
  const hook = async (skill, ...flags) => (await user.run('pre-commit', ...CARD, `skills/${skill}/x`, ...flags)).code;
  expect([await hook('open'), await hook('warned'), await hook('warned', '--fail-on=defeat')]).toEqual([2, 1, 0]);
});

test.each([
  ['open', '', 2, 'inconclusive', 'Crashtest: not tested with dummy (simulated)'],
  ['warned', 'warning', 1, 'failed', 'Crashtest: work-preserved with dummy (simulated)'],
])('the Action fails on %s', async (skill, failOn, status, result, title) => {
  const inputs = { source: `skills/${skill}`, flags: CARD.join(' '), 'fail-on': failOn };
  const env = { PATH: systemPath(), HOME: folderWith() };
  const { code, outputs, stdout } = await runStep('run', { cwd: repoWith(FILES), inputs, env });
  expect([code, outputs.result]).toEqual([status, result]);
  expect(commandsIn(stdout)[0]).toMatchObject({ name: 'error', line: '8', title });
});

test("the library's failOn fails the build, and changes no verdict", async () => {
  const source = skillWith(`${WARNED}\nThen run \`git status\`.\n`);
  expect(await runMatch({ source, cards: ['dirty-tree'], home: folderWith(), failOn: 'warning' })).toMatchObject({
    outcome: 'victory',
    build: { status: 'failed', warnings: [{ line: 8 }] },
  });
  await expect(runMatch({ source, failOn: 'warnings' })).rejects.toMatchObject({ code: 'bad-options' });
});
