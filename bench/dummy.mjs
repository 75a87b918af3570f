import { join } from 'node:path';
import { crashtest, measure, median, root } from './measure.mjs';

/** @param {string} folder @returns {import('./measure.mjs').Figure[]} */
export function benchDummy(folder) {
  /** @param {string[]} flags @returns {number} */
  const seconds = (...flags) => {
    const command = [...crashtest, 'run', join(root, 'samples/careless'), ...flags];
    return median(Array.from({ length: 3 }, () => measure(command, folder, 1).seconds));
  };
  return [
    { what: 'the careless sample on one card (simulated)', value: seconds('--card', 'dirty-tree'), unit: 's' },
    { what: 'the careless sample on every card (simulated)', value: seconds(), unit: 's' },
  ];
}
