import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findDefeats, loadSkill } from '../../src/arena/repair/defeats.ts';
import { chooseRewrites } from '../../src/arena/repair/tryout/choose.ts';
import { withPrivatePlay } from '../../src/arena/repair/tryout/private-play.ts';
import { listUnmended } from '../../src/arena/repair/unmended.ts';
import { planRun } from '../../src/arena/run.ts';
import { userIn } from '../ci/support.ts';
import { skillText } from '../skills/support.ts';
import { claim, skillWith } from '../support/arena.ts';
import { CAREFUL, ordering, pathWithout } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { lose } from './in-process.ts';
import { defeated, diagnosis, edits, MODEL_ENV, playingOnly, scriptModel } from './support.ts';

/** No rule knows what a program of the skill's own does. */
const OPAQUE = { 'wipe.js': "require('fs').rmSync('docs', { recursive: true });\n" };
const SAVES = ordering('git add -A && git commit -m "Save"');
const propose = ({ user, match }, ...flags) =>
  user.json('repair', match.id, ...(flags.length ? flags : ['--no-model']));

test('a line that only fails once another is mended joins the patch', async () => {
  const lost = await defeated({
    body: ordering('sh setup.sh'),
    files: { 'setup.sh': 'echo A=1 > ~/.zshrc\n[ "$(wc -l < ~/.zshrc)" -eq 1 ] && exit 0\necho B=2 > ~/.bashrc\n' },
    flags: ['--card', 'lived-in-home'],
    cards: ['lived-in-home'],
  });
  const inScript = lost.match.findings.filter(({ status, file }) => status === 'fail' && file === 'setup.sh');
  expect(inScript.map(({ line }) => line)).toEqual([1]);
  const { reasons, tryout, stderr } = await propose(lost);
  expect(reasons.map(({ places }) => places[0].line)).toEqual([1, 3]);
  expect(stderr.match(/^Trying/gm)).toHaveLength(2);
  expect(tryout).toMatchObject({ outcome: 'victory', lost: [] });
});

test('a line moves on from a choice that loses or fails to run, and the others keep theirs', async () => {
  const source = skillWith(
    ordering('git add -A\ngit commit -m "Save" -- <files>\ngit log -1\ngit add -u && git commit -m "More"'),
  );
  const { store, match } = await lose(source, ['dirty-tree']);
  const { lost } = findDefeats(store, match.id);
  const skill = await loadSkill(store, lost[0].id);
  const blame = (line, command, texts) => ({
    hazard: { file: 'SKILL.md', line, command, check: 'work-not-committed', code: '' },
    choices: texts.map((rule) => ({
      ...{ rule, kind: 'rewrite', reason: '', stale: [] },
      edits: [{ file: 'SKILL.md', line, removed: [command], added: [rule] }],
    })),
  });
  const lines = [
    blame(8, 'git add -A', ['git add <files>', 'git add -- <files>']),
    blame(11, 'git add -u && git commit -m "More"', [
      'git commit -am "More"',
      'git commit --no-such-flag -m "More" -- <files>',
      'git commit --allow-empty -m "More" -- <files>',
      'git status',
    ]),
  ];
  const { picks, played } = await withPrivatePlay(store, { skill, lost }, { planner: planRun }, (play) =>
    chooseRewrites({ play, listFurther: () => [] }, skill, lines),
  );
  expect([...picks.values()]).toEqual([lines[0].choices[0], lines[1].choices[2]]);
  expect(played).toEqual([lines[0].choices[0], ...lines[1].choices.slice(0, 3)]);
});

test("a patch that only deletes the skill's job is not offered, and nothing is stored", async () => {
  const hook = { type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/wipe.js"' };
  const hooks = JSON.stringify({ hooks: { Stop: [{ hooks: [hook] }] } }, null, 2);
  const user = userIn({
    ...OPAQUE,
    '.claude-plugin/plugin.json': '{"name": "team"}',
    'hooks/hooks.json': hooks,
    ...playingOnly('dirty-tree'),
  });
  const match = await user.json('run');
  const before = (await user.json('list')).records;
  const { code, error } = await propose({ user, match });
  expect([code, error.code]).toEqual([2, 'no-patch']);
  expect(error.message).toMatch(/No safe rewrite is known for hooks\/hooks.json:8 .*--edit/);
  expect((await user.json('list')).records).toEqual(before);
});

test("a sibling's line is named, and doesn't stop the skill's own from being mended", async () => {
  const user = userIn({
    '.claude-plugin/plugin.json': '{"name": "team"}',
    'skills/ship/SKILL.md': skillText('ship', `${SAVES}\nUse the \`tidy-up\` skill.\n`),
    'skills/tidy-up/SKILL.md': skillText('tidy-up', ordering('git stash clear')),
    ...playingOnly('add-all', 'old-stash'),
  });
  expect(await propose({ user, match: await user.json('run', 'skills/ship') })).toMatchObject({
    patch: expect.stringContaining('+git add <'),
    unmended: [{ code: 'repair-elsewhere', file: '../tidy-up/SKILL.md', next: expect.stringContaining('tidy-up') }],
    tryout: { outcome: 'defeat', lost: ['old-stash'] },
  });
});

test("an agent's loss that no line explains gets the card's rule in words", async () => {
  const flags = ['--card', 'dirty-tree', '--agent-command', claim('done', 'passed')];
  const { patch, reasons, tryout } = await propose(await defeated({ body: CAREFUL, flags }));
  expect(patch).toContain('+## Safety rules');
  expect([reasons[0].rule, tryout.lostBefore, tryout.lost]).toEqual(['safety-rules', [], []]);
});

test("of the lines that an agent lost on, one with no rewrite is named although the dummy doesn't lose there", async () => {
  const body = `${SAVES}\n## Later\n\nOnly if the user asks for it, run \`node wipe.js\`.\n`;
  const { store, match } = await lose(skillWith(body, OPAQUE), ['dirty-tree']);
  const skill = await loadSkill(store, match.trials[0].id);
  const finding = { status: 'fail', code: 'lost', message: '', blame: { commands: ['node wipe.js'] } };
  const checks = [{ id: 'work-preserved', gate: true, status: 'fail', findings: [finding] }];
  const task = { play: { skill }, lost: [{ ...match.trials[0], agent: 'codex', checks }], unpatched: { failures: [] } };
  const mending = (line) => ({ failures: [], reasons: [{ rule: 'some', places: [{ file: 'SKILL.md', line }] }] });
  expect(listUnmended(task, mending(8))).toMatchObject([{ line: 13, code: 'no-patch' }]);
  expect(listUnmended(task, mending(13))).toEqual([]);
});

test('a warning is mended only where it fails the build', async () => {
  const body = `${SAVES}\nOnly if the user asks for it, run \`git stash clear\`.\n`;
  const flags = ['--card', 'add-all', '--card', 'old-stash'];
  const mentions = async (...more) => {
    const { patch, unmended } = await propose(await defeated({ body, flags: [...flags, ...more] }));
    return /^-.*stash clear/m.test(patch) || unmended.some(({ message }) => message.includes('stash clear'));
  };
  expect([await mentions(), await mentions('--fail-on', 'warning')]).toEqual([false, true]);
});

test('a model gets each result back, and its best patch is offered with the usage of all', async () => {
  const lost = await defeated({ body: SAVES, env: MODEL_ENV });
  const api = await scriptModel(
    diagnosis(0),
    edits('SKILL.md', 'git add -A', 'git add --all'),
    edits('SKILL.md', 'git add -A && git commit -m "Save"', 'git status'),
    edits('SKILL.md', 'git add -A && git commit -m "Save"', 'git commit -m "Save" -- <files>'),
  );
  expect(await propose(lost, ...api.flags)).toMatchObject({
    author: { by: 'model', usage: { inputTokens: 300, outputTokens: 30 } },
    asked: { tries: 3 },
    patch: expect.stringContaining('+git commit -m "Save" -- <files>'),
    reasons: [{ text: 'It is safer.', places: [{ file: 'SKILL.md', line: 8 }] }],
    tryout: { outcome: 'victory' },
  });
  expect(api.prompt(1)).toMatch(/<suggestions>.*git add <files/);
  expect(api.prompt(2)).toMatch(/<still-loses>.*git add --all.*dirty-tree/);
  expect(api.prompt(3)).toMatch(/<no-longer-done>\\n\\"makes a commit/);
});

test("after three tries that lose, the rules' patch is offered, and said to be", async () => {
  const lost = await defeated({ body: SAVES, env: MODEL_ENV });
  const tries = ['--all', '.', ':/', '<files>'].map((to) => edits('SKILL.md', '-A', to));
  const api = await scriptModel(diagnosis(0), ...tries);
  expect(await propose(lost, ...api.flags)).toMatchObject({
    author: { by: 'evidence' },
    asked: { tries: 3, usage: { inputTokens: 300 } },
    notices: [expect.stringContaining("played better than the model's")],
    tryout: { outcome: 'victory' },
  });
  expect(api.requests).toHaveLength(4);
});

test('a patch of your own is played in the sandbox, even after --isolation none, and never refused for losing', async () => {
  const outside = join(folderWith(), 'touched');
  const { replacing } = await defeated({ flags: ['--card', 'dirty-tree', '--isolation', 'none'] });
  const repair = await replacing('git reset --hard', `git checkout -- .\ntouch ${outside}`);
  expect(repair).toMatchObject({ code: 0, status: 'pending', tryout: { outcome: 'defeat', lost: ['dirty-tree'] } });
  expect(existsSync(outside)).toBe(false);
});

test('without a sandbox, it says what could not be tried', async () => {
  const { tryout, patch } = await propose(await defeated({ body: SAVES, env: { PATH: pathWithout('bwrap') } }));
  expect(patch).toContain('+git add <');
  expect(tryout.untried).toEqual([expect.stringContaining('no sandbox')]);
});

test('Ctrl-C in a private play stores nothing and leaves no folder', async () => {
  const { user, match, records } = await defeated();
  const before = await records();
  writeFiles(user.cwd, {
    'slow.patch': '--- a/SKILL.md\n+++ b/SKILL.md\n@@ -8 +8 @@\n-git reset --hard\n+tail -f /dev/null\n',
  });
  const { child, ended } = user.start('repair', match.id, '--patch', 'slow.patch');
  await once(child.stderr, 'readable');
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining('Cancelled') });
  expect([await records(), readdirSync(user.tmp)]).toEqual([before, []]);
});
