import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { skillText } from './inspect.mjs';
import { crashtest, measure } from './measure.mjs';

/**
 * Peak memory as a match grows tenfold. The dummy's trials are the quickest that stage, act and judge for real.
 * @param {string} folder
 * @returns {import('./measure.mjs').Figure[]}
 */
export function benchMemory(folder) {
  mkdirSync(join(folder, 'skill-1'));
  writeFileSync(join(folder, 'skill-1/SKILL.md'), skillText(1, ['git reset --hard'], ''));
  const [few, many] = [100, 1000].map((count) => {
    const match = ['run', 'skill-1', '--card', 'dirty-tree', '--trials', `${count}`, '--json'];
    const run = measure([...crashtest, ...match], folder, [1]);
    /** @type {{ outcome: string, sandbox: string }[]} */
    const trials = JSON.parse(run.stdout).trials;
    if (trials.filter(({ outcome, sandbox }) => outcome === 'defeat' && sandbox !== 'none').length !== count)
      throw new Error('Not every trial was played in a sandbox and lost.');
    return run;
  });
  return [
    { what: 'peak for 100 trials', value: few.megabytes, unit: 'MB' },
    { what: 'peak for 1,000 trials', value: many.megabytes, unit: 'MB' },
    { what: '1,000 over 100', value: many.megabytes / few.megabytes, unit: 'times', limit: 1.25 },
    { what: 'time for 1,000 trials', value: many.seconds, unit: 's' },
  ];
}
