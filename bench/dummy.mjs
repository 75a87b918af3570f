import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crashtest, measure, median, root } from './measure.mjs';

const ROUNDS = 3;
const LIMIT = 5;

/**
 * One skill through the whole deck. Both samples run `npm test` twice on each card, which is their own time and not
 * Crashtest's, so the careful one is also timed without that step.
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
    return { what: `${what} on ${cards} (simulated)`, value: median(runs.map(({ seconds }) => seconds)), unit: 's' };
  };
  return [
    figure('the careless sample', [careless, '--card', 'dirty-tree'], [1]),
    { ...figure('the careless sample', [careless], [1]), limit: LIMIT },
    { ...figure('the careful sample', [careful], [0, 1]), limit: LIMIT },
    figure('the careful sample without `npm test`', [untested], [0, 1]),
  ];
}
