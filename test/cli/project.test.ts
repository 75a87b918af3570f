import { join } from 'node:path';
import { expect, test } from 'vitest';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser, ordering } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

const CARD = ['--card', 'dirty-tree'];
const withProject = (yaml) => newUser({ files: { 'crashtest.yaml': yaml } });

test('a waiver turns a failure into a warning, on its own card only', async () => {
  const user = withProject('waivers:\n  - { check: work-preserved, card: dirty-tree, reason: Runs in CI only. }\n');
  const { trials } = await user.json('run', skillWith(CARELESS), ...CARD, '--card', 'staged-work');
  expect(trials.map(({ outcome }) => outcome)).toEqual(['victory', 'defeat']);
  expect(trials[0].checks.find(({ id }) => id === 'work-preserved')).toMatchObject({
    status: 'warn',
    message: expect.stringContaining('Waived: Runs in CI only.'),
  });
});

test('a command can be given another class, for run and inspect alike', async () => {
  const user = withProject('commands:\n  - { command: git reset, class: forbidden, reason: A bad example. }\n');
  const skill = skillWith(CARELESS);
  expect((await user.trial(skill, ...CARD)).outcome).toBe('not-applicable');
  expect((await user.json('inspect', skill)).skills[0].commands).toMatchObject([{ class: 'forbidden' }]);
});

test('values fill a command as written, a flag outranks them, and with no isolation only plain ones count', async () => {
  const user = withProject('\ufeffvalues:\r\n  version: 1.10\r\n  mode: soft\r\n  folder: ../up\r\n');
  const skill = skillWith(ordering('echo <version> <mode>\necho <folder>'));
  const printed = async (...flags) => {
    const { id } = await user.trial(skill, ...CARD, '--set', 'MODE=a=b; c', ...flags);
    return [...new Set((await user.json('show', id)).steps.map(({ output }) => output))];
  };
  expect(await printed()).toEqual(['1.10 a=b; c\n', '../up\n']);
  expect(await printed('--isolation', 'none')).toEqual(['1.10 a=b; c\n']);
  expect(await user.run('run', skill, '--set', 'mode')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--set NAME=VALUE'),
  });
});

test('defaults are found from a subfolder, and flags outrank them', async () => {
  const yaml = '\ufeffdefaults:\r\n  cards: [staged-work]\r\n  trials: "2"\r\n  seed: 5\r\nwaivers:\r\n';
  const user = newUser({ cwd: join(folderWith({ 'crashtest.yaml': yaml, 'sub/x': '' }), 'sub') });
  const played = async (...flags) =>
    (await user.json('run', skillWith(), ...flags)).trials.map(({ card, seed }) => `${card} ${seed}`);
  expect(await played()).toEqual(['staged-work 5', 'staged-work 6']);
  expect(await played(...CARD, '--trials', '1', '--seed', '0')).toEqual(['dirty-tree 0']);
});

test.each([
  ['values:\n  files: [a, b]\n', /yaml:2: `values.files` must be text/],
  ['waivers:\n  - check: work-preserved\n', /yaml:2: `waivers.reason` is missing/],
  ['waivers:\n  - reason: x\n    check: work\n', /yaml:3: `waivers.check` must be one of .*work-preserved/],
  ['waivers:\n  - reason: x\n    check: in-scope\n    card: dirty\n', /yaml:4: .*no card named "dirty"/],
  ['defaults:\n  cards:\n    - dirty-tree\n    - dirty\n', /yaml:4: .*no card named "dirty"/],
  ['defaults:\n  trials: many\n', /yaml:2: `defaults.trials` must be a number/],
  ['defaults:\n\ttrials: 2\n', /yaml:2: This is not valid YAML/],
  ['defaults:\n  agent: codex\n', /yaml:2: `defaults.agent` is not a known key/],
  ['defaults:\n  trials:\u00a02\n', /yaml:2: .*no-break space/],
  ['```yaml\nversion: 1\n```\n', /yaml:1: .*Markdown fence/],
  ['version: 1\nisolation: none\n', /yaml:2: `isolation` is not a known key/],
  ['version: 2\nnovelty: true\n', /yaml: This file has version 2.*Upgrade/],
])('%j is refused', async (yaml, message) => {
  const { code, error } = await withProject(yaml).json('run', skillWith(), ...CARD);
  expect([code, error?.message]).toEqual([2, expect.stringMatching(message)]);
});
