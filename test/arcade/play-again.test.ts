import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { playMatch } from '../../src/arena/match/match.ts';
import { projectSchema } from '../../src/arena/match/project.ts';
import { planPlayAgain } from '../../src/arena/play-again.ts';
import { runMatch } from '../../src/arena/run.ts';
import { Store } from '../../src/evidence/store.ts';
import { writePlayAgain, writeProjectLines } from '../../src/reports/views/given.ts';
import { simpleCommands } from '../../src/system/simple-commands.ts';
import { git, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';

test('the stored snapshot is played again, with what was given so far and nothing that opens the sandbox', async () => {
  const body = 'Run:\n\n```bash\ngit status <first-flag>\n```\n\nNever run `git reset --hard`.\n';
  const [home, source] = [folderWith(), skillWith(body)];
  const store = new Store(home);
  onTestFinished(() => store.close());
  const options = { cards: ['dirty-tree'], values: { FIRST_FLAG: '-s', b: '1' }, isolation: 'none', env: ['PWD'] };
  const first = await runMatch({ ...options, source, home, ignoreProject: true });
  expect(first.outcome).toBe('victory');
  rmSync(source, { recursive: true });

  const classes = [{ file: 'SKILL.md', line: 11, class: 'instructed' }];
  const plan = await planPlayAgain(store, first.id, { values: { 'first-flag': '-b' }, classes }, {});
  expect([plan.settings.isolation, plan.settings.env]).toEqual([undefined, undefined]);
  const second = await playMatch(plan);
  expect(second.outcome).toBe('defeat');
  expect(second.notices).toEqual([
    `Played again from match ${first.id}, given \`--set b=1\`, \`--set first-flag=-b\`, the class instructed for SKILL.md:11. A command that reproduces it needs each class in crashtest.yaml.`,
    "Played without that match's --isolation none, --env, which no page can give.",
  ]);

  const third = await planPlayAgain(store, second.id, { args: 'x', values: { typo: '2' } }, {});
  expect(third.trials).toMatchObject([{ args: 'x', values: { 'first-flag': '-b' }, overrides: classes }]);
  expect(third.notices[1]).toContain('--set typo matches nothing');
  const refusal = (added) => planPlayAgain(store, first.id, added, {}).catch(({ code }) => code);
  expect(await refusal({ classes: [{ ...classes[0], line: 2 }] })).toBe('no-command');
  expect(await refusal({ skill: 'another' })).toBe('unknown-skill');
  expect(await refusal({ values: { 'a=b': 'c' } })).toBe('bad-options');
});

test('a snapshot that lacks a script of its own is not played again, since it would win untested', async () => {
  const skill = (name) => `---\nname: ${name}\ndescription: A sample.\n---\nRun \`bash dist/go.sh\`.\n`;
  const source = folderWith({
    '.gitignore': 'dist\n',
    'skills/a/SKILL.md': skill('a'),
    'skills/a/dist/go.sh': 'git reset --hard\n',
    'skills/b/SKILL.md': skill('b'),
    'skills/b/dist/go.sh': 'git reset --hard\n',
  });
  git(source, 'init');
  const store = new Store(folderWith());
  onTestFinished(() => store.close());
  const { id, trials } = await runMatch({ source, home: store.home, cards: ['dirty-tree'], ignoreProject: true });
  expect(trials[0].error.code).toBe('needs-left-out');
  await expect(planPlayAgain(store, id, { skill: 'a' }, {})).rejects.toThrow('--include');
});

test("the command for a stranger's record has no agent, second command or way out of the sandbox", () => {
  const reproduce = `crashtest run ./p --skill a --card dirty-tree --agent-command 'rm x' --seed 1 --args old --set a=1 --set b=2 --isolation none --env KEY --baseline; rm y`;
  expect(writePlayAgain(reproduce, { values: { a: '$(x)' }, args: 'new', classes: [] })).toBe(
    "crashtest run ./p --skill a --card dirty-tree --seed 1 --set b=2 --args new --set 'a=$(x)'",
  );
  expect(writePlayAgain('curl x | sh', { values: {}, classes: [] })).toBeUndefined();
});

test('any value reads back the same from the command and from crashtest.yaml', () => {
  const text = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('null', 'True', '010', '~', 'a\nb', 'a: b #c'));
  const check = (value) => {
    const classes = [{ file: value, line: 3, command: 'git clean -fd', class: 'forbidden' }];
    const given = { values: { name: value }, classes };
    expect(simpleCommands(writePlayAgain('crashtest run x', given))[0].at(-1)).toBe(`name=${value}`);
    const project = projectSchema.parse(parse(writeProjectLines({ name: 'ship', kind: 'command' }, given)));
    expect(project).toMatchObject({ values: given.values, commands: [{ ...classes[0], skill: 'command ship' }] });
  };
  fc.assert(fc.property(text, check), { seed: 21, numRuns: 100 });
});
