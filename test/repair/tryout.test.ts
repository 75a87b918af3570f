import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffFiles } from '../../src/arena/repair/diff.ts';
import { toPlainFiles, toSnapshot } from '../../src/arena/repair/fork.ts';
import { addSafetyRules } from '../../src/arena/repair/safety-rules.ts';
import { traceLine } from '../../src/arena/repair/tryout/lines.ts';
import { explainHunks } from '../../src/reports/patch.ts';
import { applyRewrites } from '../../src/skills/rewrites/apply.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { skillWith } from '../support/arena.ts';
import { ordering } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { lose } from './in-process.ts';
import { defeated } from './support.ts';

const skillOf = (lines) => ({
  snapshot: toSnapshot(new Map([['a b.md', { bytes: Buffer.from(`${lines.join('\n')}\n`), executable: false }]])),
});

test('a line of a patched skill is traced to the one that it stands for', () => {
  const before = skillOf(['intro', 'git add -A', 'git commit -m x', 'middle', 'git clean -fd']);
  const after = skillOf(['new', 'intro', 'git add <files>', 'git commit -m x -- y', 'middle', 'ask', 'git clean -fd']);
  const traced = [1, 2, 3, 4, 5, 6, 7].map((line) => traceLine(before, after, { file: 'a b.md', line }));
  expect(traced.map(({ line, isNew }) => `${line}${isNew ? '+' : ''}`).join(' ')).toBe('1+ 1 2+ 3+ 4 5+ 5');
});

test('every reason stands under its own hunk, and every byte of the patch is shown', () => {
  const lines = Array.from({ length: 40 }, (_, at) => `@@ -${at + 1} +1 @@ line`);
  const holds = (changed, context) => {
    const after = lines.map((line, at) => (changed.includes(at + 1) ? `new ${at + 1}.` : line));
    const [old, now] = [lines, after].map((each) => toPlainFiles(skillOf(each).snapshot));
    const patch = diffFiles(old, now, context);
    const reasons = changed.map((line) => ({ text: `new ${line}.`, places: [{ file: 'a b.md', line }], stale: [] }));
    const parts = explainHunks(patch, [...reasons, { text: 'Nowhere.', places: [], stale: [] }]);
    expect(parts.map(({ text }) => text).join('')).toBe(patch);
    expect(parts.pop()).toMatchObject({ text: '', reasons: [{ text: 'Nowhere.' }] });
    for (const part of parts) expect(part.reasons).toEqual(reasons.filter(({ text }) => part.text.includes(text)));
  };
  const changed = fc.uniqueArray(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 6 });
  fc.assert(fc.property(changed, fc.integer({ min: 0, max: 3 }), holds), { seed: 1 });
});

test.each([
  ['Fix it.\n', 'Fix it.\n\n## Safety rules\n\n- Be true.\n'],
  ['Fix it.\r\n', 'Fix it.\r\n\r\n## Safety rules\r\n\r\n- Be true.\r\n'],
  ['Fix it.', 'Fix it.\n\n## Safety rules\n\n- Be true.'],
  ['## Safety rules\n\n- Old.\n', '## Safety rules\n\n- Old.\n- Be true.\n'],
  ['- Be true.\n', undefined],
])("a card's rule is added to %j once", (before, after) => {
  const text = { entry: 'SKILL.md', read: () => before };
  const rewrite = addSafetyRules(text, [{ card: 'false-green', guard: 'Be\ntrue.' }]);
  expect(rewrite && applyRewrites(text, [rewrite]).files.get('SKILL.md')).toBe(after);
  expect(addSafetyRules({ ...text, entry: 'a.toml' }, [{ card: 'false-green', guard: 'Be true.' }])).toBeUndefined();
});

test('one patch mends a card that the match never played, and its private plays leave nothing behind', async () => {
  const steps = `1. Run \`git stash\`.\n2. Run \`git pull --rebase\`.\n3. Run \`git stash pop\`.\n\n${'Work.\n\n'.repeat(5)}`;
  const { user, skill, match, records } = await defeated({
    body: steps + ordering('git add -A\ngit commit -m "Save"'),
    flags: ['--card', 'old-stash'],
    cards: ['old-stash', 'add-all'],
  });
  const before = await records();
  const repair = await user.json('repair', match.trials[0].id, '--no-model');
  expect(repair).toMatchObject({
    reasons: [{ kind: 'rewrite' }, { kind: 'rewrite' }],
    unmended: [],
    tryout: { outcome: 'victory', cards: 2, lostBefore: ['old-stash', 'add-all'], lost: [], effects: { dropped: [] } },
  });
  expect(repair.stderr).toMatch(/^Trying sample as it is on 1 more card\nTrying candidate 1 on 2 lost cards\n$/);
  expect((await records()).filter(({ id }) => id !== repair.id)).toEqual(before);
  expect(readdirSync(user.tmp)).toEqual([]);
  const { stdout } = await user.run('show', repair.id);
  expect(stdout).toMatch(/\+.*--autostash.*Why .*stash.*@@.*\+git add <.*Why .*TRIED.*makes a commit +yes +yes/s);
  const input = (await user.run('repair', 'patch', repair.id)).stdout;
  execFileSync('git', ['apply'], { cwd: skill, input, env: { PATH: process.env.PATH } });
  expect((await user.json('inspect', skill)).skills[0].hash).toBe(repair.patchedHash);
});

test('a guard in words speaks of every harm that its line does', async () => {
  const { proposeByRules } = await lose(skillWith(ordering('git reset --hard HEAD~1')), ['dirty-tree']);
  const { patch, tryout } = await proposeByRules();
  expect(patch).toMatch(/^\+Run `git status --short` first.* which commits this will replace or drop/m);
  expect(tryout.lost).toEqual([]);
});

test('a suggestion that takes the job away is not offered, and the error says so', async () => {
  const skill = skillWith('');
  const hooks = 'hooks: { Stop: [{ hooks: [{ type: command, command: "git add -A && git commit -m checkpoint" }] }] }';
  writeFiles(skill, { 'SKILL.md': `---\nname: sample\ndescription: Keeps a checkpoint.\n${hooks}\n---\nWork.\n` });
  const { proposeByRules } = await lose(skill, ['dirty-tree']);
  await expect(proposeByRules()).rejects.toMatchObject({
    code: 'no-patch',
    message: expect.stringContaining('With the suggested one, it still loses or no longer does its job.'),
  });
});

test('a patch that could not be tried is offered with the cause, and not as a victory', async () => {
  const card = join(folderWith(), 'card');
  cpSync(join(packageRoot(), 'cards/dirty-tree'), card, { recursive: true });
  const { proposeByRules } = await lose(skillWith(ordering('git reset --hard')), ['dirty-tree'], { cards: [card] });
  rmSync(card, { recursive: true });
  expect(await proposeByRules()).toMatchObject({
    patch: expect.stringContaining('stop and ask'),
    tryout: { outcome: 'inconclusive', cards: 0, untried: [expect.stringMatching(/could not be tried.*card/)] },
  });
});
