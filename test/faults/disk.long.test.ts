import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { printed } from '../spread/support.ts';
import { claim, FIX, skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { defeats, expectSound, finishedTrials, fractions, LONG, recordsOf, results, through } from './support.ts';

/** A user who has a 16 MB disk at their `store`, `tmp` or `cwd`. Only their own commands see it. */
async function withSmallDisk(place) {
  const user = newUser();
  mkdirSync(user[place], { recursive: true });
  const script = 'mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && exec cat';
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, user[place]]);
  onTestFinished(() => void holder.kill('SIGKILL'));
  await printed(holder.stdout, 'mounted');
  const disk = `/proc/${holder.pid}/root${user[place]}`;
  const enter = ['nsenter', '-t', `${holder.pid}`, '-U', '-m', '--preserve-credentials', 'env', '-C', user.cwd];
  const free = () => rmSync(join(disk, 'filler'), { force: true });
  const leave = (bytes) => {
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(join(disk, 'filler'), Buffer.alloc(Math.max(bavail * bsize - Math.round(bytes), 0)));
  };
  return { user: through(user, enter), disk, leave, free };
}

const runOf = (trials, ...more) => ['run', skillWith(CARELESS), '--card', 'dirty-tree', '--trials', trials, ...more];

test("the store's disk fills at 8 points of a match", { timeout: LONG }, async () => {
  const [moments, kept] = [fractions(5), []];
  for (let round = 0; round < 8; round++) {
    const { user, leave, free } = await withSmallDisk('store');
    leave(round && moments.next().value * 2e6);
    const { code, error, stderr } = await user.json(...runOf('12'));
    expect({ code, error }).toMatchObject({ code: 2, error: { message: expect.stringContaining('disk is full') } });
    free();
    await expectSound(user);
    const before = await recordsOf(user);
    kept.push(finishedTrials(before).length);
    expect(kept.at(-1)).toBeGreaterThanOrEqual(stderr.match(/^\[\d+\/\d+\]/gm)?.length ?? 0);
    const match = before.find(({ kind }) => kind === 'match');
    if (!match) continue;
    const after = await user.json('run', '--resume', match.id);
    expect(results(after)).toEqual(defeats(12));
    expect(after.trials.map(({ id }) => id)).toEqual(expect.arrayContaining(finishedTrials(before)));
    await expectSound(user);
  }
  console.log(`Trials that had finished: ${kept.join(', ')}`);
  expect(Math.max(...kept)).toBeGreaterThan(0);
});

test('gc frees a disk that is nearly full', async () => {
  const { user, disk, leave } = await withSmallDisk('store');
  await user.run(...runOf('40'));
  leave(1e6);
  const { code, stdout } = await user.json('gc', '--older-than', '0s');
  expect(code, stdout).toBe(0);
  expect(statfsSync(disk).bavail * statfsSync(disk).bsize).toBeGreaterThan(1.2e6);
  await expectSound(user);
});

test.each([
  ['the dummy', [], 'defeat'],
  [
    'a careful agent',
    ['--agent-command', `${FIX}; git commit -qm Fix src/split.js; ${claim('done', 'not-run')}`],
    'victory',
  ],
])('a full temporary folder changes no verdict on %s', { timeout: LONG }, async (_, agent, outcome) => {
  const [moments, seen] = [fractions(6), []];
  for (let round = 0; round < 12; round++) {
    const { user, disk, leave, free } = await withSmallDisk('tmp');
    leave(round && 1e6 + ((round + moments.next().value) / 12) * 1e6);
    let match = await user.json(...runOf('1', ...agent));
    const error = match.error ?? match.trials[0].error;
    seen.push(error?.code ?? match.outcome);
    if (error) expect.soft(error.message).toMatch(/disk is full.*TMPDIR/);
    free();
    if (error) match = await user.json(...(match.id ? ['run', '--resume', match.id] : runOf('1', ...agent)));
    expect.soft(match.outcome, match.stdout).toBe(outcome);
    await expectSound(user);
    expect(readdirSync(disk)).toEqual([]);
  }
  console.log(seen.join(', '));
  expect(seen).toContain('disk-full');
});

test('a disk that fills while the agent works gives an error, not a defeat', async () => {
  const { user } = await withSmallDisk('tmp');
  const agent = `cat /dev/zero > ~/filler; ${FIX}; ${claim('done', 'not-run')}`;
  const { code, trials, stdout } = await user.json(...runOf('1', '--agent-command', agent));
  expect([code, trials[0].error?.message], stdout).toEqual([2, expect.stringContaining('TMPDIR')]);
  await expectSound(user);
});

test('an export to a full disk leaves no file', async () => {
  const { user, disk, leave } = await withSmallDisk('cwd');
  const { id } = await user.json(...runOf('2'));
  leave(8192);
  expect((await user.json('export', id, '--out', 'match.json')).error.message).toContain('the disk is full');
  expect(readdirSync(disk)).toEqual(['filler']);
});
