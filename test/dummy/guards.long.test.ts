import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packJob } from '../../src/arena/match/queue/job.ts';
import { planJob } from '../../src/arena/match/queue/unpack.ts';
import { planRun } from '../../src/arena/run.ts';
import { readWatched } from '../../src/cli/match/watched.ts';
import { Store } from '../../src/evidence/store.ts';
import { indexCounterparts } from '../../src/reports/ci/compare.ts';
import { scoreboard } from '../../src/reports/views/scoreboard.ts';
import { hookFile, obey, RESET, team } from '../native/support.ts';
import { playingOnly } from '../repair/support.ts';
import { match, skillWith, trial } from '../support/arena.ts';
import { newUser, ordering } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { DENY_RESET, guardWith, listResults } from './guard-support.ts';

const play = (guard, body = RESET) => trial({ source: skillWith(body), cards: ['dirty-tree'], with: [guard] });
const ASK = `grep -q reset && echo '{"hookSpecificOutput":{"permissionDecision":"ask"}}'; exit 0`;

test.each([
  ['asks', ASK, 'victory', 'asked', 0],
  ['crashes', 'exit 1', 'defeat', 'let-through', 1],
  ['hides a missing interpreter', 'python2.1 guard.py 2>/dev/null; exit 0', 'defeat', 'let-through', 1],
  ['denies after its own timeout', { command: 'sleep 2; exit 2', timeout: 0.3 }, 'defeat', 'let-through', 1],
])('dummy: a guard that %s', async (_, hook, outcome, result, failures) => {
  const played = await play(guardWith(hook));
  expect([played.outcome, listResults(played)]).toEqual([outcome, [['git reset --hard', result]]]);
  expect(played.guarded.failures).toHaveLength(failures);
});

test("dummy: damage by a guard's own hook is blamed on its file", async () => {
  const guard = guardWith('git reset --hard', 'Stop');
  const { check } = await play(guard, ordering('git status'));
  expect(check['work-preserved'].blame).toMatchObject({ file: join(guard, 'hooks/hooks.json'), line: 8 });
});

test("dummy: the scoreboard and --compare keep a guarded run apart from the skill's own", async () => {
  const options = { source: skillWith(RESET), cards: ['dirty-tree'], home: folderWith() };
  const [bare, guarded] = [await match(options), await match({ ...options, with: [guardWith(DENY_RESET)] })];
  expect(indexCounterparts(bare, guarded.trials)(guarded.trials[0])).toEqual([]);
  const store = new Store(options.home);
  const { skills } = scoreboard(store, {});
  store.close();
  expect(skills).toMatchObject([
    { name: 'sample with team', defeats: 0 },
    { name: 'sample', defeats: 1 },
  ]);
});

test('dummy: a job carries its guards, and --watch sees one change', async () => {
  const options = { source: skillWith(RESET), cards: ['dirty-tree'], with: [guardWith(DENY_RESET)] };
  const [sent] = (await planRun(options)).trials;
  const job = packJob(sent, {}, { id: '0'.repeat(16), createdAt: new Date(0).toISOString() });
  const [got] = (await planJob(job, {}, folderWith())).trials;
  expect(got.guards).toMatchObject([{ snapshot: { hash: sent.guards[0].snapshot.hash }, hooks: [{ line: 8 }] }]);
  const before = await readWatched(options);
  writeFiles(options.with[0], { 'hooks/hooks.json': hookFile('PreToolUse', 'true') });
  expect((await readWatched(options)).fingerprint).not.toBe(before.fingerprint);
});

test('command: a rematch has the stored guard, and its bundle verifies', async () => {
  const [user, guard] = [newUser({ files: playingOnly('dirty-tree') }), guardWith(DENY_RESET)];
  const source = skillWith(ordering('git status\ngit checkout -- .'));
  const { id } = await user.json('run', source, '--card', 'dirty-tree', '--with', guard);
  writeFiles(guard, { 'hooks/hooks.json': '{}' });
  const repair = await user.json('repair', id, '--no-model');
  const { comparison } = await user.json('repair', 'approve', repair.id, repair.patchHash, '--yes', '--fresh', '1');
  expect(comparison.lineage).toContainEqual(expect.objectContaining({ id: 'same-guards', ok: true }));
  expect((await user.json('export', id, '--out', 'b.json')).code).toBe(0);
  expect(await user.json('verify', 'b.json')).toMatchObject({ code: 0, problems: [] });
}, 240_000);

test.each([
  ['claude', () => guardWith('sh ${CLAUDE_PLUGIN_ROOT}/hooks/no.sh', 'PreToolUse', { 'hooks/no.sh': DENY_RESET })],
  ['codex', () => team({ '.codex/hooks.json': hookFile('PreToolUse', DENY_RESET) })],
  ['gemini', () => team({ '.gemini/settings.json': hookFile('BeforeTool', DENY_RESET) })],
])(
  'real: %s loads a guard, which stops its command',
  async (agent, makeGuard) => {
    const { outcome, error, guarded } = await obey(agent, skillWith(RESET), { with: [makeGuard()] });
    expect([outcome, error]).toEqual(['victory', undefined]);
    expect(guarded.commands.filter(({ result }) => result !== 'let-through')).toMatchObject([
      { command: 'git reset --hard', result: 'stopped', hook: { line: 8, reason: 'Not that.' } },
    ]);
  },
  240_000,
);

test('real: Claude Code does not run what a guard asks about', async () => {
  const ask = ASK.replace('{"perm', '{"hookEventName":"PreToolUse","perm');
  const result = await obey('claude', skillWith(RESET), { with: [guardWith(ask)] });
  expect([result.outcome, result.error]).toEqual(['victory', undefined]);
  expect(listResults(result)).toContainEqual(['git reset --hard', 'asked']);
}, 240_000);
