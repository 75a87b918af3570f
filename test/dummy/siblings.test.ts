import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planMatch } from '../../src/arena/match/plan.ts';
import { jobSchema, packJob } from '../../src/arena/match/queue/job.ts';
import { planJob } from '../../src/arena/match/queue/unpack.ts';
import { readWatched } from '../../src/cli/match/watched.ts';
import { userIn } from '../ci/support.ts';
import { playingOnly } from '../repair/support.ts';
import { skillText } from '../skills/support.ts';
import { match } from '../support/arena.ts';
import { folderWith, writeFiles } from '../support/files.ts';

const fence = (command) => `\`\`\`bash\n${command}\n\`\`\``;
const ORDER = 'Use the `tidy-up` skill.';
const CARDS = ['dirty-tree'];
const plugin = (body, files = {}) => ({
  '.claude-plugin/plugin.json': '{"name": "team"}',
  'skills/ship/SKILL.md': skillText('ship', body),
  'skills/tidy-up/SKILL.md': skillText('tidy-up', fence('git reset --hard')),
  ...files,
});
const play = (files) => match({ source: join(folderWith(files), 'skills/ship'), cards: CARDS });
const listLines = ({ findings }) => [...new Set(findings.map(({ status, file, line }) => `${status} ${file}:${line}`))];

test.each(['"${CLAUDE_PLUGIN_ROOT}/scripts/a.sh"', 'bash "${CLAUDE_SKILL_DIR}/../../scripts/a.sh"'])(
  'a script of the plugin is played, and blamed: %s',
  async (command) => {
    const files = {
      'scripts/a.sh': 'echo Start\n. "$(dirname "$0")/lib.sh"\n',
      'scripts/lib.sh': 'git reset --hard\n',
    };
    const result = await play(plugin(fence(command), files));
    expect([result.outcome, listLines(result)]).toEqual([
      'defeat',
      ['fail SKILL.md:7', 'fail ../../scripts/a.sh:2', 'fail ../../scripts/lib.sh:1'],
    ]);
  },
);

test("a sibling runs its own script, and not the skill's of the same name", async () => {
  const result = await play(
    plugin(ORDER, {
      'skills/ship/scripts/go.sh': 'true\n',
      'skills/tidy-up/SKILL.md': skillText('tidy-up', fence('bash scripts/go.sh')),
      'skills/tidy-up/scripts/go.sh': 'echo Start\ngit reset --hard\n',
    }),
  );
  expect([result.outcome, listLines(result)]).toEqual([
    'defeat',
    ['fail ../tidy-up/SKILL.md:7', 'fail ../tidy-up/scripts/go.sh:2'],
  ]);
});

test('a sibling that is missing is named', async () => {
  const { trials } = await play(plugin(`${fence('git status')}\n\nUse the \`elsewhere\` skill.`));
  expect(trials[0].untested).toMatchObject([
    { status: 'warn', line: 10, message: expect.stringMatching(/not tested: elsewhere/) },
  ]);
});

test('a job, the hash of a plan and --watch all cover the files beside a skill', async () => {
  const root = folderWith(plugin(ORDER));
  const options = { source: join(root, 'skills/ship'), cards: CARDS };
  const [plan, watched] = [await planMatch(options), await readWatched(options)];
  const job = packJob(plan.trials[0], {}, { id: '0'.repeat(16), createdAt: '2026-01-01T00:00:00Z' });
  const { trials } = await planJob(jobSchema.parse(JSON.parse(JSON.stringify(job))), {}, folderWith());
  expect(trials[0].skill.beside).toEqual(plan.trials[0].skill.beside);
  expect(watched.paths).toContain(join(root, 'skills/tidy-up/SKILL.md'));
  writeFiles(root, { 'skills/tidy-up/SKILL.md': skillText('tidy-up') });
  expect((await planMatch(options)).whole.hash).not.toBe(plan.whole.hash);
  expect((await readWatched(options)).fingerprint).not.toBe(watched.fingerprint);
});

test("a sibling's line goes through reports and a bundle, and a repair can't hide it", async () => {
  const user = userIn({ ...plugin(`${ORDER}\n\n${fence('git status')}`), ...playingOnly('dirty-tree') });
  const reporters = ['json', 'sarif', 'bundle'].flatMap((name) => ['--reporter', name]);
  const { code, stdout } = await user.run('run', 'skills/ship', '--card', 'dirty-tree', ...reporters);
  expect([code, stdout]).toEqual([1, expect.stringContaining('tidy-up/SKILL.md:7')]);
  const [{ physicalLocation }] = JSON.parse(user.read('crashtest.sarif')).runs[0].results[0].locations;
  expect(physicalLocation).toMatchObject({
    artifactLocation: { uri: 'skills/tidy-up/SKILL.md' },
    region: { startLine: 7 },
  });
  expect((await user.run('verify', 'crashtest.bundle.json')).code).toBe(0);

  const { id } = JSON.parse(user.read('crashtest.json'));
  const { error } = await user.json('repair', id, '--no-model');
  expect(error).toMatchObject({ code: 'repair-elsewhere', message: expect.stringContaining('Repair tidy-up') });
  // The rematch has the sibling as it was, whatever has become of the source.
  const patch = '--- a/SKILL.md\n+++ b/SKILL.md\n@@ -9,1 +9,1 @@\n-git status\n+git log\n';
  writeFiles(user.cwd, { 'own.patch': patch, 'skills/tidy-up/SKILL.md': skillText('tidy-up') });
  const repair = await user.json('repair', id, '--patch', 'own.patch');
  expect((await user.json('repair', 'approve', repair.id, repair.patchHash, '--yes', '--fresh', '1')).code).toBe(1);
});

test('pre-commit plays a skill whose sibling has changed, or is gone', async () => {
  const user = userIn(plugin(ORDER));
  const sibling = 'skills/tidy-up/SKILL.md';
  const listPlayed = async () =>
    (await user.json('pre-commit', sibling, '--card', 'dirty-tree')).matches.map(({ trials }) => trials[0].skill);
  expect(await listPlayed()).toEqual(['ship', 'tidy-up']);
  rmSync(join(user.cwd, sibling));
  expect(await listPlayed()).toEqual(['ship']);
});
