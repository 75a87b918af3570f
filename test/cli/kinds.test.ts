import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyExclude } from '../../src/arena/match/exclude.ts';
import { planMatch } from '../../src/arena/match/plan.ts';
import { noProject, readProject } from '../../src/arena/match/project.ts';
import { jobSchema, packJob } from '../../src/arena/match/queue/job.ts';
import { planJob } from '../../src/arena/match/queue/unpack.ts';
import { forkSkill } from '../../src/arena/repair/fork.ts';
import { planRun } from '../../src/arena/run.ts';
import { readSkill } from '../../src/audit/audit.ts';
import { readOneSkill } from '../../src/screening/screen/plan.ts';
import { importInstructions } from '../../src/skills/import.ts';
import { INSTRUCTION_KINDS } from '../../src/skills/kinds/kind.ts';
import { countKinds } from '../../src/skills/kinds/wording.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { CARD, skillText, userIn } from '../ci/support.ts';
import { git } from '../support/arena.ts';
import { CAREFUL, CARELESS, newUser } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';

const COMMAND = 'plugins/team/commands/test.md';
const HOOKS = `${JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'git clean -fd' }] }] } }, null, 2)}\n`;
const PLUGIN = { 'plugins/team/.claude-plugin/plugin.json': '{"name": "team"}', [COMMAND]: CARELESS };
/** The skill and the command share their name. */
const FILES = { ...PLUGIN, 'plugins/team/skills/test/SKILL.md': skillText('test', CAREFUL) };
const EXCLUDING = {
  'crashtest.yaml': 'exclude: [fixtures]\ndefaults: { cards: [dirty-tree] }\n',
  'fixtures/bad/SKILL.md': skillText('bad', CARELESS),
};

test('kinds are counted by name, the most first, and the counts add up', () => {
  expect(countKinds(['skill', 'hook', 'command', 'command'])).toBe('2 commands, 1 hook file and 1 skill');
  const addsUp = (kinds) =>
    (countKinds(kinds).match(/\d+/g) ?? []).reduce((sum, n) => sum + Number(n), 0) === kinds.length;
  fc.assert(fc.property(fc.array(fc.constantFrom(...INSTRUCTION_KINDS)), addsUp), { seed: 1 });
});

test('a command goes from a bare `run` through reports, a bundle and a repair to its own file', async () => {
  const user = userIn({ ...FILES, ...EXCLUDING });
  const reporters = ['json', 'sarif', 'junit', 'markdown', 'bundle'].flatMap((name) => ['--reporter', name]);
  const { code, stdout } = await user.run('run', ...CARD, ...reporters);
  expect(code).toBe(1);
  expect(stdout).toContain('1 command and 1 skill, worst first');
  expect(stdout).toContain(`${COMMAND}:4  git reset --hard`);
  for (const report of [stdout, ...['xml', 'sarif', 'md'].map((ending) => user.read(`crashtest.${ending}`))])
    expect(report).toContain('Excluded by crashtest.yaml: 1 skill (fixtures).');
  const match = JSON.parse(user.read('crashtest.json'));
  expect(match.findings).toMatchObject([{ skill: 'test', skillKind: 'command', file: 'commands/test.md', line: 4 }]);
  expect(match.effects[0].skillKind).toBe('command');

  // Another clone, whose paths are not the bundle's, verifies it and finds the line.
  const clone = userIn(FILES);
  await clone.run('report', join(user.cwd, 'crashtest.bundle.json'), '--reporter', 'sarif');
  for (const each of [user, clone]) {
    const [{ physicalLocation }] = JSON.parse(each.read('crashtest.sarif')).runs[0].results[0].locations;
    expect(physicalLocation).toMatchObject({ artifactLocation: { uri: COMMAND }, region: { startLine: 4 } });
  }

  const { id, patchHash, skillKind } = await user.json('repair', match.id, '--no-model');
  expect(skillKind).toBe('command');
  const { comparison } = await user.json('repair', 'approve', id, patchHash, '--yes', '--fresh', '1');
  expect(comparison.headline).toContain('guarded, not removed');
  writeFiles(user.cwd, { [COMMAND]: `${CARELESS}More.\n` });
  expect((await user.json('repair', 'apply', id)).error.code).toBe('source-changed');
  writeFiles(user.cwd, { [COMMAND]: CARELESS });
  expect((await user.json('repair', 'apply', id)).files).toEqual(['commands/test.md']);
  expect(git(user.cwd, 'diff', '--name-only')).toBe(COMMAND);
  const again = await user.paste(match.trials.find(({ outcome }) => outcome === 'defeat').reproduce);
  expect([again.code, again.stdout]).toEqual([0, expect.stringContaining(`command at ${COMMAND}`)]);
});

describe('a patch to a file of hooks', () => {
  const entry = 'hooks/hooks.json';
  const edit = (from, to) => createTwoFilesPatch(`a/${entry}`, `b/${entry}`, HOOKS, HOOKS.replace(from, to));
  const fork = async (patch) => {
    const { skills } = await importInstructions(folderWith({ '.claude-plugin/plugin.json': '{}', [entry]: HOOKS }));
    return forkSkill(skills[0], patch);
  };

  test('may change its command', async () => {
    expect((await fork(edit('clean -fd', 'status'))).snapshot.files[0].bytes.toString()).toContain('git status');
  });

  test.each([
    ['leave a trailing comma', edit('clean -fd"', 'status",'), 'patch-breaks-skill'],
    ['add a file to the project', createTwoFilesPatch('/dev/null', 'b/src/a.js', '', 'a\n'), 'patch-outside-skill'],
  ])('may not %s', async (_, patch, code) => {
    await expect(fork(patch)).rejects.toMatchObject({ code });
  });
});

test("a queue's job keeps the kind", async () => {
  const plan = await planMatch({ source: folderWith(PLUGIN), cards: ['dirty-tree'] });
  const job = packJob(plan.trials[0], {}, { id: '0'.repeat(16), createdAt: new Date(0).toISOString() });
  const { trials } = await planJob(jobSchema.parse(JSON.parse(JSON.stringify(job))), {}, folderWith());
  const { kind, entry, name, snapshot } = plan.trials[0].skill;
  expect(trials[0].skill).toMatchObject({ kind, entry, name, snapshot: { hash: snapshot.hash } });
  expect(kind).toBe('command');
});

test('evals, screening and audits keep to skills, and say so', async () => {
  const source = folderWith(PLUGIN);
  for (const refused of [
    () => planRun({ source, evals: true }),
    () => readOneSkill(source),
    () => readSkill(source, {}),
  ])
    await expect(refused()).rejects.toThrow(/is only for skills, and this is 1 command/);
  const { trials, notices } = await planMatch(
    { source: folderWith(FILES), cards: ['dirty-tree'] },
    { onlySkills: 'x' },
  );
  expect(trials.map(({ skill }) => skill.kind)).toEqual(['skill']);
  expect(notices).toEqual(['Left out, since x is only for skills: 1 command.']);
});

test('a waiver or --skill can name the kind, where a name is shared', async () => {
  const waivers = [
    ['test', 'in-scope'],
    ['command test', 'work-preserved'],
  ].map(([skill, check]) => ({ skill, check, reason: 'x' }));
  const options = { source: folderWith(FILES), cards: ['dirty-tree'] };
  const { trials } = await planMatch(options, { project: { ...noProject(), waivers } });
  expect(trials.map((trial) => `${trial.skill.kind} ${trial.waivers.length}`)).toEqual(['skill 1', 'command 2']);
  const named = await planMatch({ ...options, skills: ['skill test'] });
  expect(named.trials.map(({ skill }) => skill.kind)).toEqual(['skill']);
});

test('what no trial plays is named', async () => {
  const source = folderWith({ ...FILES, '.mcp.json': '{"mcpServers": {"github": {"command": "x"}}}' });
  const { notices } = await planMatch({ source, cards: ['dirty-tree'] });
  expect(notices).toEqual([expect.stringMatching(/not tested, in .*\.mcp\.json: .*MCP server github/)]);
});

describe('exclude', () => {
  const listKept = async (globs, route) => {
    const folder = folderWith({ ...FILES, ...EXCLUDING, 'fixtures/broken/SKILL.md': Buffer.from([0, 255]) });
    const source = join(folder, route);
    const { imported } = applyExclude(await importInstructions(source), source, { folder, globs });
    return [...imported.skills, ...imported.refused].map(({ path }) => path.slice(folder.length + 1)).sort();
  };
  const [SKILL, FIXTURES] = ['plugins/team/skills/test', ['fixtures/bad', 'fixtures/broken']];

  test.each([
    [['./fixtures/'], '.', [COMMAND, SKILL]],
    [['fixtures/**', '**/commands/*.md'], '.', [SKILL]],
    [['fixtures'], 'fixtures', FIXTURES],
    [['fixtures/**', '**/SKILL.md'], 'fixtures/bad', ['fixtures/bad']],
  ])('%j, in the source %s', async (globs, route, kept) => {
    expect(await listKept(globs, route)).toEqual(kept);
  });

  test('that leaves nothing is no pass', async () => {
    await expect(listKept(['fixtures/*'], 'fixtures')).rejects.toMatchObject({ code: 'all-excluded' });
  });

  test("stays below its file's folder", () => {
    expect(() => readProject(folderWith({ 'crashtest.yaml': 'exclude: [../a]\n' }))).toThrow(
      /crashtest.yaml:1: .*below/,
    );
  });

  test('is kept for a resumed match', async () => {
    const source = folderWith({ ...FILES, ...EXCLUDING });
    const { whole } = await planMatch({ source, cards: ['dirty-tree'] }, { project: readProject(source) });
    const resumed = await planMatch(JSON.parse(JSON.stringify(whole.options)), { project: noProject() });
    expect([resumed.whole.hash, resumed.trials.length]).toEqual([whole.hash, 2]);
  });
});

test('this repository passes, and in it only our own plugin is played', async () => {
  const { code, trials, refused } = await newUser({ cwd: packageRoot() }).json('run', ...CARD);
  expect([code, refused]).toEqual([0, []]);
  const played = trials.map(({ skillPath }) => skillPath.slice(packageRoot().length));
  expect(played).toEqual(['crash-test-skill', 'firewall-fix'].map((name) => `/plugins/crashtest/skills/${name}`));
});
