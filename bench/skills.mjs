import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** @param {string} folder @returns {string[]} The folder of each skill under it. */
export function findSkills(folder) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return files.flatMap((file) => (/(^|\/)SKILL\.md$/.test(file) ? dirname(join(folder, file)) : [])).sort();
}
