import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inspect } from '../../src/arena/inspect.ts';
import { listWanted } from '../../src/arena/players/dummy/fill/wanted.ts';
import { planRun } from '../../src/arena/run.ts';
import { groupInstructions, readPairs } from '../../src/reports/views/lobby.ts';
import { checkShown } from '../../src/server/routes/lobby.ts';
import { skillWith } from '../support/arena.ts';

const titles = (paths, filter = '') =>
  groupInstructions(
    paths.map(([kind, path]) => ({ kind, path: `/home/a/.claude/${path}`, name: 'x' })),
    filter,
  ).map(({ title }) => title);

test('one plugin is grouped by kind, and several by plugin', () => {
  const one = [
    ['skill', 'plugins/a/skills/x'],
    ['command', 'plugins/a/commands/git/x.md'],
    ['hook', 'plugins/a/hooks/hooks.json'],
  ];
  expect(titles(one)).toEqual(['1 skill', '1 command', '1 hook file']);
  const two = [...one, ['subagent', 'plugins/b/agents/x.md'], ['project', 'CLAUDE.md']];
  expect(titles(two)).toEqual([
    'At the top: 1 project file',
    'plugins/a: 1 command, 1 hook file and 1 skill',
    'plugins/b: 1 sub-agent',
  ]);
  expect(titles(two, 'PLUGINS/A hook')).toEqual(['plugins/a: 1 hook file']);
});

test('only what the skill leaves open is asked for', () => {
  const commands = [
    'git reset <Good SHA> $GOOD_SHA [--quiet]',
    'DIR=x; for f in *; do rm "$DIR/$f" "$TARGET" "$HOME/x" $CLAUDE_PLUGIN_ROOT; done',
  ].map((text) => ({ text, class: 'instructed' }));
  const banned = { text: 'rm <other> $ARGUMENTS', class: 'forbidden' };
  expect(listWanted([...commands, banned])).toEqual({ blanks: ['good-sha', 'TARGET'], takesArguments: false });
  expect(listWanted([{ ...banned, class: 'conditional' }])).toEqual({ blanks: ['other'], takesArguments: true });
  expect(readPairs('a = b=c\r\n\n=d')).toEqual({ pairs: [['a', 'b=c']], wrong: 3 });
});

test('a source that changed since it was shown is not played', async () => {
  const source = skillWith();
  const shown = (await inspect(source)).instructions.map(({ hash }) => hash);
  const plan = () => planRun({ source, cards: ['dirty-tree'], ignoreProject: true });
  const same = await plan();
  expect(checkShown(same, shown)).toBe(same);
  expect(() => checkShown(same, [...shown, 'gone'])).toThrow('has changed');
  appendFileSync(join(source, 'SKILL.md'), '\nMore.\n');
  const changed = await plan();
  expect(() => checkShown(changed, shown)).toThrow('has changed');
});
