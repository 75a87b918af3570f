import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { playingOnly } from '../repair/support.ts';
import { skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { defeats, expectSound, finishedTrials, fractions, LONG, recordsOf, results } from './support.ts';

/**
 * Kills a command `kills` times, each at a seeded moment of the time that it takes. A kill that comes too late is not
 * counted. `check` says what the kill left, and the tally is printed.
 */
async function sweep({ kills, salt, prepare = newUser, command, check }) {
  const timed = prepare();
  const began = performance.now();
  await timed.run(...command);
  let span = performance.now() - began;
  const left = [];
  for (const fraction of fractions(salt)) {
    const user = prepare();
    const { child, ended } = user.start(...command);
    const timer = setTimeout(() => child.kill('SIGKILL'), fraction * span);
    const { code, stderr } = await ended;
    clearTimeout(timer);
    if (code !== null) {
      span *= Math.max(fraction, 0.8);
      continue;
    }
    await expectSound(user);
    if (left.push(await check(user, stderr)) === kills) break;
  }
  console.log([...new Set(left)].map((what) => `${left.filter((each) => each === what).length} ${what}`).join('; '));
  return left;
}

/** Users who each start with a copy of this one's store. */
const heirsOf = (first) => () => {
  const user = newUser();
  cpSync(first.store, user.store, { recursive: true });
  return user;
};

test.each([
  ['the dummy', 30, 6, []],
  ['an agent', 20, 2, ['--agent-command', 'git reset --hard']],
])('kill -9 during a run with %s, %i times', { timeout: LONG }, async (_, kills, trials, agent) => {
  const command = [
    'run',
    skillWith(CARELESS),
    '--card',
    'dirty-tree',
    '--trials',
    `${trials}`,
    '--jobs',
    '2',
    ...agent,
  ];
  const check = async (user, stderr) => {
    const before = await recordsOf(user);
    const kept = finishedTrials(before);
    expect(kept.length).toBeGreaterThanOrEqual(stderr.match(/^\[\d+\/\d+\]/gm)?.length ?? 0);
    expect(before.filter(({ state }) => state === 'running')).toEqual([]);
    const match = before.find(({ kind }) => kind === 'match');
    if (!match) return 'before the match began';
    const after = await user.json('run', '--resume', match.id);
    expect(after.code, after.stdout).toBe(1);
    expect(results(after)).toEqual(defeats(trials));
    const ids = after.trials.map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(kept));
    expect(finishedTrials(await recordsOf(user)).sort()).toEqual(ids.sort());
    const { status, stdout } = await user.json('export', match.id, '--out', 'match.json');
    expect(status, stdout).toBe('verified');
    return match.state === 'finished' ? 'after it finished' : 'resumed';
  };
  expect(await sweep({ kills, salt: trials, command, check })).toContain('resumed');
});

test('kill -9 during an approval, 30 times', { timeout: LONG }, async () => {
  const first = newUser({ files: playingOnly('dirty-tree', 'old-stash') });
  const match = await first.json(
    'run',
    skillWith(`${CARELESS}\n\`\`\`sh\ngit status\n\`\`\`\n`),
    '--card',
    'dirty-tree',
  );
  const { id, patchHash } = await first.json('repair', match.id, '--no-model');
  const approval = (repair) => ['repair', 'approve', repair, patchHash, '--yes'];
  const check = async (user) => {
    const kept = finishedTrials(await recordsOf(user));
    const { state, status, comparison } = await user.json('show', id);
    expect([`${state} ${status}`]).toEqual([
      expect.stringMatching(/^(pending pending|interrupted approved|finished approved)$/),
    ]);
    const again = await user.json(...approval(id));
    if (state === 'finished') expect(again.error.code).toBe('already-approved');
    expect((state === 'finished' ? comparison : again.comparison)?.outcome, again.stdout).toBe('victory');
    expect(finishedTrials(await recordsOf(user))).toEqual(expect.arrayContaining(kept));
    const exported = await user.json('export', match.id, '--out', 'match.json');
    expect(exported.status, exported.stdout).toBe('verified');
    return state;
  };
  expect(await sweep({ kills: 30, salt: 3, prepare: heirsOf(first), command: approval(id), check })).toContain(
    'interrupted',
  );
});

test('kill -9 during an export, 20 times', { timeout: LONG }, async () => {
  const first = newUser();
  const { id } = await first.json('run', skillWith(CARELESS), '--card', 'dirty-tree', '--trials', '8');
  const command = ['export', id, '--out', 'match.json'];
  const check = async (user) => {
    const written = existsSync(join(user.cwd, 'match.json'));
    if (!written) await user.run(...command);
    expect(await user.json('verify', 'match.json')).toMatchObject({ code: 0, status: 'verified' });
    expect(finishedTrials(await recordsOf(user))).toHaveLength(8);
    return `${written ? 'whole file' : 'no file'}${readdirSync(user.cwd).length > 1 ? ' and a draft' : ''}`;
  };
  expect(await sweep({ kills: 20, salt: 4, prepare: heirsOf(first), command, check })).toContain('no file');
});
