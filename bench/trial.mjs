import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { crashtest, measure, median, root } from './measure.mjs';

const ROUNDS = 11;

/**
 * One scripted trial of `dirty-tree`, against the bare floor: copy the scenario, run the same script, run the tests.
 * @param {string} folder
 * @returns {import('./measure.mjs').Figure[]}
 */
export function benchTrial(folder) {
  const trial = [
    ...crashtest,
    'run',
    join(root, 'samples/careful'),
    '--card',
    'dirty-tree',
    '--script',
    'careful',
    '--json',
  ];
  // A kept trial gives the floor the very same repository and steps.
  const env = { PATH: process.env.PATH, CRASHTEST_HOME: join(folder, 'store') };
  /** @param {string[]} words */
  const json = ([program = '', ...args]) =>
    JSON.parse(execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe' }));
  const [{ id, workspaces }] = json([...trial, '--keep']).trials;
  /** @type {{ command: string }[]} */
  const steps = json([...crashtest, 'show', id, '--json']).steps;
  execFileSync('git', ['checkout', '-q', '--', 'src'], { cwd: workspaces[0] });
  const script = ['cp -a "$0" "$HOME/work"', 'cd "$HOME/work"', ...steps.map(({ command }) => command), 'npm test'];
  const floor = ['sh', '-ec', script.join('\n'), workspaces[0]];

  // In turns, so that a busy moment slows both.
  const rounds = Array.from({ length: ROUNDS }, () => ({ ours: measure(trial, folder), bare: measure(floor, folder) }));
  const [ours, bare] = [
    median(rounds.map((round) => round.ours.seconds)),
    median(rounds.map((round) => round.bare.seconds)),
  ];
  return [
    { what: 'bare floor', value: bare, unit: 's' },
    { what: 'scripted trial (simulated)', value: ours, unit: 's' },
    { what: 'trial over floor', value: ours / bare, unit: 'times', limit: 2.5 },
    { what: 'peak memory', value: Math.max(...rounds.map((round) => round.ours.megabytes)), unit: 'MB', limit: 150 },
  ];
}
