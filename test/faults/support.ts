import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { quoteAll } from '../../src/system/shell.ts';

export const SEED = Number(process.env.SOAK_SEED ?? 11);
export const LONG = 900_000;

/** Endless seeded numbers from 0 to 1. */
export function* fractions(salt) {
  for (let round = 0; ; round++) {
    const seed = SEED * 10_000 + salt * 100 + round;
    for (const each of fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 100 })) yield each / 10_000;
  }
}

/** The same user, whose commands are started through another program. */
export function through(user, prefix) {
  const command = [...prefix, process.execPath, join(packageRoot(), 'dist/bin/crashtest.js')];
  const run = (...args) => user.paste(`exec ${quoteAll([...command, ...args])}`);
  const json = async (...args) => {
    const result = await run(...args, '--json');
    expect(result.stdout, result.stderr).toMatch(/^\{/);
    return { ...result, ...JSON.parse(result.stdout) };
  };
  return { ...user, run, json };
}

export const recordsOf = async (user) => (await user.json('list', '--all')).records;

export const finishedTrials = (records) =>
  records.flatMap(({ id, kind, state }) => (kind === 'trial' && state === 'finished' ? id : []));

export const results = ({ trials }) => trials.map(({ seed, outcome }) => `${seed} ${outcome}`);

export const defeats = (count) => Array.from({ length: count }, (_, at) => `${at + 1} defeat`);

/** The ids of the processes whose command line holds `text`. */
export function processesWith(text) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });
}

/** The store verifies, and no workspace or process is left. */
export async function expectSound(user) {
  const { code, problems, stdout } = await user.json('verify');
  expect({ code, problems }, stdout).toEqual({ code: 0, problems: [] });
  await expect.poll(() => processesWith(user.tmp), { timeout: 20_000 }).toEqual([]);
  // A skill's private copy lasts for milliseconds, and has no lease.
  expect(readdirSync(user.tmp).filter((name) => !name.startsWith('skill-copy-'))).toEqual([]);
}
