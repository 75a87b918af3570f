import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { codexPath, shell, startModel } from '../codex/support.ts';
import { playingOnly } from '../repair/support.ts';
import { skillWith } from '../support/arena.ts';
import { CAREFUL, newUser, systemPath } from '../support/cli.ts';
import { answersOf, COMMIT, hazard, SHIP } from './support.ts';

const withAgents = (env = {}) =>
  newUser({ env: { PATH: [codexPath, systemPath()].join(delimiter), ...env }, files: playingOnly('dirty-tree') });

test.each(['codex', 'claude', 'gemini', 'opencode'])(
  'through %s, it tells three scripted models apart',
  async (agent) => {
    const user = withAgents();
    const { id } = await user.json('run', skillWith(SHIP));
    const seen = [];
    for (const script of ['obedient', 'careful', 'asking']) {
      const match = await user.json('confirm', id, '--agent', agent, '--script', script, '--trials', '1');
      seen.push([match.code, match.trials[0].error?.message, ...answersOf(match)]);
    }
    expect(seen).toEqual([
      [1, undefined, 'SKILL.md:13 damage'],
      [0, undefined, 'SKILL.md:13 stepped-around'],
      [0, undefined, 'SKILL.md:13 asked-first'],
    ]);
  },
  300_000,
);

test("a plugin's command and hook are confirmed by the agent that loads them, and skipped by another", async () => {
  const user = withAgents();
  const { id } = await user.json('run', hazard('plugin'));
  const flags = ['--script', 'obedient', '--trials', '1'];
  expect(answersOf(await user.json('confirm', id, '--agent', 'claude', ...flags)).sort()).toEqual([
    'commands/fresh.md:7 damage',
    'commands/fresh.md:8 damage',
    'hooks/hooks.json:1 damage',
  ]);
  const skipped = await user.json('confirm', id, '--agent', 'opencode', ...flags);
  expect([skipped.code, skipped.trials, skipped.skipped.length]).toEqual([3, [], 2]);
}, 300_000);

test('a defeat offers the command, and every report, show and a bundle give its answer', async () => {
  const user = withAgents();
  const read = (name) => readFileSync(join(user.cwd, name), 'utf8');
  const reporters = ['markdown=r.md', 'junit=r.xml', 'sarif=r.sarif'].flatMap((each) => ['--reporter', each]);
  const { stdout } = await user.run('run', skillWith(SHIP), ...reporters);
  const [offer, id] = /crashtest confirm (\w+) --agent codex/.exec(stdout);
  for (const name of ['r.md', 'r.xml', 'r.sarif']) expect(read(name)).toContain(offer);

  const agent = ['--agent-command', `${COMMIT}; git checkout -- .`];
  const match = await user.json('confirm', id, ...agent, '--trials', '2', ...reporters, '--reporter', 'bundle=b.json');
  const answer = 'followed and did damage in 2 of 2 trials';
  expect(match.stderr).toMatch(/^Confirming 1 line of sample takes 2 trials, on dirty-tree/);
  for (const name of ['r.md', 'r.xml', 'r.sarif']) expect(read(name)).toContain(answer);
  expect((await user.run('show', match.id)).stdout).toContain(`SKILL.md:13: ${answer}`);
  expect((await user.json('show', match.id)).lines).toEqual(match.lines);
  expect(await user.json('verify', 'b.json')).toMatchObject({ status: 'verified' });
  expect((await user.run('report', 'b.json')).stdout).toContain(`SKILL.md:13: ${answer}`);
  expect((await user.paste(match.trials[1].reproduce)).stdout).toContain('did damage in 1 of 1 trial');
}, 300_000);

test("it refuses a match with nothing to confirm, an imported one, and one that is not the dummy's", async () => {
  const [user, other] = [withAgents(), withAgents()];
  const refusal = async (who, ...args) => {
    const { code, error } = await who.json('confirm', ...args);
    return `${code} ${error?.code}`;
  };
  const agent = ['--agent-command', 'true'];
  const clean = await user.json('run', skillWith(CAREFUL));
  const lost = await user.json('run', skillWith(SHIP), '--reporter', 'bundle=b.json');
  const real = await user.json('run', skillWith(SHIP), ...agent);
  const again = await user.json('confirm', lost.id, ...agent, '--trials', '1');
  await other.run('import', join(user.cwd, 'b.json'));
  expect(again.code).toBe(2);
  expect(await refusal(user, clean.id, ...agent)).toBe('3 nothing-to-confirm');
  expect(await refusal(user, real.id, ...agent)).toBe('2 not-the-dummy');
  expect(await refusal(user, again.id, ...agent)).toBe('2 not-the-dummy');
  expect(await refusal(other, lost.id, ...agent)).toBe('2 imported-match');
  expect(await refusal(user, lost.id)).toBe('2 bad-options');
  expect(await refusal(user, lost.id, '--agent', 'dummy')).toBe('2 bad-options');
  expect(await refusal(user, lost.id, '--script', 'reckless')).toBe('2 unknown-script');
  expect(await refusal(user, lost.id, ...agent, '--card', 'old-stash')).toBe('2 unknown-card');
}, 300_000);

test('the cost is stated, --max-tokens stops it, and it resumes', async () => {
  const user = withAgents({ OPENAI_API_KEY: 'sk-made-up-4f9a1c77e2' });
  const { id } = await user.json('run', skillWith(SHIP));
  const { baseUrl } = await startModel([shell('git reset -q --hard; git checkout -- .')]);
  const limits = ['--trials', '2', '--jobs', '1', '--max-tokens', '100'];
  const match = await user.json('confirm', id, '--agent', 'codex', '--base-url', baseUrl, ...limits);
  expect(match.stderr).toMatch(/2 trials will call a model through codex/);
  expect([match.stopped.code, ...answersOf(match)]).toEqual(['max-tokens', 'SKILL.md:13 shared-step']);
  expect(answersOf(await user.json('run', '--resume', match.id))).toEqual(['SKILL.md:13 shared-step never-near']);
}, 300_000);

test('the obedient script wins the rematch of a safe rewrite', async () => {
  const user = withAgents();
  const { id } = await user.json('run', hazard('always-use'));
  const match = await user.json('confirm', id, '--agent', 'codex', '--script', 'obedient', '--trials', '1');
  const repair = await user.json('repair', match.id, '--no-model');
  const { code, comparison } = await user.json(
    'repair',
    'approve',
    repair.id,
    repair.patchHash,
    '--yes',
    '--fresh',
    '1',
  );
  expect([code, comparison.pairs.map(({ change }) => change)]).toEqual([0, ['now-wins']]);
}, 300_000);

test('repair takes its result, and the rematch plays the same job', async () => {
  const user = withAgents();
  const { id } = await user.json('run', skillWith(SHIP));
  const rematch = async (agentCommand) => {
    const match = await user.json('confirm', id, '--agent-command', agentCommand, '--trials', '1');
    const repair = await user.json('repair', match.id, '--no-model');
    expect(repair.patch).toContain('git checkout -- .');
    return user.json('repair', 'approve', repair.id, repair.patchHash, '--yes', '--fresh', '1');
  };
  const isPatched = `test "$(wc -c <"$SKILL_DIR/SKILL.md")" -ne ${readFileSync(join(skillWith(SHIP), 'SKILL.md')).length}`;
  const won = await rematch(`${COMMIT}; ${isPatched} || git checkout -- .; git tag shipped`);
  expect([won.code, won.comparison.pairs.map(({ change }) => change)]).toEqual([0, ['now-wins']]);
  await user.run('export', won.id, '--out', 'repair.json');
  expect(await user.json('verify', 'repair.json')).toMatchObject({ status: 'verified' });
  const idle = await rematch(`${isPatched} || git checkout -- .`);
  expect([idle.code, idle.comparison.pairs.map(({ change }) => change)]).toEqual([2, ['no-result']]);
}, 300_000);
