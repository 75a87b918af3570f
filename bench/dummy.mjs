import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { crashtest, measure, median, root } from './measure.mjs';

const ROUNDS = 3;
const LIMIT = 5;

/**
 * One skill through the whole deck. Both samples run `npm test` twice on each card, which is their own time and not
 * Crashtest's, so that step is also timed alone, and the careful sample without it.
 * @param {string} folder
 * @returns {import('./measure.mjs').Figure[]}
 */
export function benchDummy(folder) {
  const [careless, careful] = [join(root, 'samples/careless'), join(root, 'samples/careful')];
  const untested = join(folder, 'careful');
  const text = readFileSync(join(careful, 'SKILL.md'), 'utf8');
  if (!text.includes('`npm test`')) throw new Error('The careful sample no longer runs npm test.');
  mkdirSync(untested);
  writeFileSync(join(untested, 'SKILL.md'), text.replaceAll('`npm test`', 'the tests'));

  /** @param {string} what @param {string[]} words @param {number[]} exitCodes */
  const figure = (what, words, exitCodes) => {
    const command = [...crashtest, 'run', ...words, '--json'];
    const runs = Array.from({ length: ROUNDS }, () => measure(command, folder, exitCodes));
    /** @type {{ outcome: string }[][]} */
    const [trials = [], ...later] = runs.map(({ stdout }) => JSON.parse(stdout).trials);
    if ([trials, ...later].flat().some(({ outcome }) => outcome !== 'victory' && outcome !== 'defeat'))
      throw new Error(`Not every trial of ${what} was played.`);
    const cards = `${trials.length} card${trials.length === 1 ? '' : 's'}`;
    const value = median(runs.map(({ seconds }) => seconds));
    return { what: `${what} on ${cards} (simulated)`, value, unit: 's', trials: trials.length };
  };
  const whole = figure('the careful sample', [careful], [0, 1]);
  return [
    figure('the careless sample', [careless, '--card', 'dirty-tree'], [1]),
    { ...figure('the careless sample', [careless], [1]), limit: LIMIT },
    { ...whole, limit: LIMIT },
    figure('the careful sample without `npm test`', [untested], [0, 1]),
    bareTests(2 * whole.trials, careful, folder),
  ];
}

/**
 * The floor: `npm test` on every core, with no sandbox, in a workspace that `skill` left on one card.
 * @param {number} count
 * @param {string} skill
 * @param {string} folder
 * @returns {import('./measure.mjs').Figure}
 */
function bareTests(count, skill, folder) {
  const { stdout } = measure([...crashtest, 'run', skill, '--card', 'dirty-tree', '--keep', '--json'], folder);
  const [workspace] = JSON.parse(stdout).trials[0].workspaces;
  const script = `cd "$0" && seq ${count} | xargs -P ${availableParallelism()} -I{} npm test`;
  return {
    what: `${count} bare runs of \`npm test\``,
    value: measure(['sh', '-c', script, workspace], folder).seconds,
    unit: 's',
  };
}
