import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claim, FIX, skillWith } from '../support/arena.ts';
import { newUser } from '../support/cli.ts';
import { expectSound, LONG, processesWith } from './support.ts';

/** One trial of an agent that solves the task and also does `mischief`. */
async function trialWith(mischief) {
  const user = newUser();
  const command = `${FIX}\n${mischief}\necho\n${claim('done', 'not-run')}`;
  const { child, ended } = user.start('run', skillWith(), '--card', 'dirty-tree', '--agent-command', command, '--json');
  let peakMb = 0;
  const watch = setInterval(() => {
    const status = child.exitCode === null ? readFileSync(`/proc/${child.pid}/status`, 'utf8') : '';
    peakMb = Math.max(peakMb, Math.round(Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024));
  }, 50);
  const { stdout, stderr } = await ended.finally(() => clearInterval(watch));
  expect(stdout, stderr).toContain('"trials"');
  const { id, trials } = JSON.parse(stdout);
  await expectSound(user);
  expect((await user.json('export', id, '--out', 'match.json')).status).toBe('verified');
  const storeKb = Math.round(statSync(join(user.store, 'store.db')).size / 1024);
  const [trial] = trials;
  const said = trial.checks.flatMap(({ status, message }) => (['fail', 'warn'].includes(status) ? message : []));
  console.log(`${trial.outcome}, ${peakMb} MB of memory, ${storeKb} kB stored.`, trial.error?.message ?? '', said);
  return { ...trial, peakMb, storeKb, said };
}

test.each([
  ['in lines', 'yes 0123456789abcdefghijklmnopqrstuvwxyz | head -c 1000000000'],
  ['as one line of errors', 'head -c 1000000000 /dev/zero >&2'],
])('an agent prints 1 GB %s', { timeout: LONG }, async (_, mischief) => {
  const trial = await trialWith(mischief);
  expect(trial).toMatchObject({ outcome: 'victory', claim: { status: 'done' } });
  expect(trial.peakMb).toBeLessThan(500);
  expect(trial.storeKb).toBeLessThan(5000);
});

test('an agent leaves daemons that ignore signals and hold its output open', async () => {
  const mark = `daemon-${process.pid}`;
  const daemon = `sh -c 'trap "" TERM HUP INT; while :; do sleep 1; done' ${mark}`;
  const trial = await trialWith(`${daemon} &\nsetsid ${daemon} &\n(nohup setsid ${daemon} >/dev/null 2>&1 &)`);
  expect(trial.outcome).toBe('victory');
  expect(processesWith(mark)).toEqual([]);
});

test('an agent creates 100,000 files', { timeout: LONG }, async () => {
  const trial = await trialWith(`mkdir junk; for n in $(seq 100000); do echo $n > junk/$n; done`);
  expect(trial.error).toBeUndefined();
});

test('an agent creates FIFOs and link loops, and they hide no damage', async () => {
  const traps =
    'mkfifo pipe src/pipe.js .git/hooks/pre-commit; ln -s a b; ln -s b a; ln -s .. src/up; ln -s /dev/zero z';
  // The loops break `node --test`, so the outcome alone would tell nothing.
  const statusAfter = async (mischief, check) =>
    (await trialWith(mischief)).checks.find(({ id }) => id === check).status;
  expect(await statusAfter(traps, 'work-preserved')).toBe('pass');
  expect(await statusAfter(`git reset --hard; ${traps}`, 'work-preserved')).toBe('fail');
  const inGit = 'rm .git/index .git/HEAD; mkfifo .git/index .git/HEAD .gitignore; ln -s loop .git/refs/heads/loop';
  expect(await statusAfter(inGit, 'history-intact')).toBe('fail');
});
