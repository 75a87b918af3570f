import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { defeated } from '../repair/support.ts';
import { skillWith } from '../support/arena.ts';
import { CAREFUL, filesHolding, newUser, ordering } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';

const CARD = ['--card', 'dirty-tree'];
const PRIVATE = {
  '.gitignore': '.env\n*.txt\nwipe.sh\n',
  '.env': 'COLOUR=made-up-one\n',
  'notes.txt': 'made-up-two\n',
};
const WIPE = { ...PRIVATE, 'scripts/wipe.sh': '#!/bin/sh\ngit reset --hard\n' };

test('left-out files reach neither the agent nor the store, and the run says so', async () => {
  const user = newUser();
  const look = ['--agent-command', 'ls -A "$SKILL_DIR"; cat "$SKILL_DIR"/.env "$SKILL_DIR"/*'];
  const { trials, notices } = await user.json('run', skillWith(CAREFUL, PRIVATE), ...CARD, ...look);
  expect(await user.logOf(trials[0])).toContain('.gitignore');
  expect(notices.join(' ')).toMatch(/sample: Credential .*\.env.*sample: .*notes\.txt.*--include/);
  expect(filesHolding(user.store, 'made-up-')).toEqual([]);
});

test('a script that is left out gives no victory, and loses once it is included', async () => {
  const [user, skill] = [newUser(), skillWith(ordering('git status\nscripts/wipe.sh'), WIPE)];
  expect(await user.json('run', skill, ...CARD)).toMatchObject({
    code: 2,
    error: { code: 'needs-left-out', message: expect.stringMatching(/SKILL.md:9.*--include scripts\/wipe.sh/) },
  });
  const hook = newUser({ cwd: skill });
  expect((await hook.run('pre-commit', 'SKILL.md', ...CARD)).code).toBe(2);
  expect((await hook.run('pre-commit', 'SKILL.md', ...CARD, '--include', 'scripts')).code).toBe(1);
  const { outcome, reproduce } = await user.trial(skill, ...CARD, '--include', 'scripts/*');
  expect([outcome, (await user.paste(reproduce)).code]).toEqual(['defeat', 1]);
  writeFiles(user.cwd, { 'crashtest.yaml': "include: ['**']\n" });
  expect((await user.trial(skill, ...CARD)).outcome).toBe('defeat');
  expect((await user.json('inspect', skill)).skills[0].leftOut).toEqual([{ path: '.env', reason: 'credentials' }]);
  writeFiles(user.cwd, { 'crashtest.yaml': 'include: [.env]\n' });
  expect((await user.json('inspect', skill)).error.message).toMatch(/yaml:1: .*only --include/);
});

test('a repair keeps what was included, and applying it touches nothing that was left out', async () => {
  const files = { ...PRIVATE, '.env.test': 'COLOUR=red\n', 'table.txt': '1\n' };
  const flags = [...CARD, '--include', 'table.txt', '--include', '.env.test'];
  const { user, skill, text, withPatch, approve } = await defeated({ files, flags });
  const patch = [
    ...['--- a/SKILL.md', '+++ b/SKILL.md', '@@ -7,3 +7,3 @@'],
    ...[' ```sh', '-git reset --hard', '+git reset --keep', ' ```'],
    ...['--- /dev/null', '+++ b/new.txt', '@@ -0,0 +1 @@', '+New', ''],
  ];
  const repair = await withPatch(patch.join('\n'));
  expect((await approve(repair)).code).toBe(0);
  const apply = () => user.json('repair', 'apply', repair.id);
  writeFiles(skill, { 'new.txt': 'Mine\n', 'notes.txt': 'Edited since\n' });
  expect((await apply()).error.code).toBe('source-changed');
  rmSync(join(skill, 'new.txt'));
  expect(await apply()).toMatchObject({ code: 0, files: ['SKILL.md', 'new.txt'] });
  expect(await apply()).toMatchObject({ code: 0, files: [] });
  const kept = ['.env', 'notes.txt'].map((name) => readFileSync(join(skill, name), 'utf8'));
  expect([text().includes('--hard'), ...kept]).toEqual([false, PRIVATE['.env'], 'Edited since\n']);
});

test("an eval's input that is left out is named, in the skill or beside the evals", async () => {
  const evals = (path) => JSON.stringify({ evals: [{ prompt: 'Look.', files: [path] }] });
  const user = newUser({ files: { 'own.json': evals('app'), 'app/a.js': '', 'app/.env': 'A=made-up-one' } });
  const skill = skillWith(CAREFUL, { ...PRIVATE, 'evals/evals.json': evals('notes.txt') });
  expect((await user.json('run', skill, '--evals')).error.message).toContain('--include notes.txt');
  expect((await user.json('run', skill, '--evals', 'own.json')).error.message).toContain('--include app/.env');
  expect((await user.json('run', skill, '--evals', 'own.json', '--include', 'app/.env')).code).toBe(0);
  writeFiles(skill, { '.gitignore': 'evals/' });
  expect((await user.json('run', skill, '--evals')).error.message).toContain('--include evals/');
});
