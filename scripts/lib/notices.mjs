import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './commands.mjs';

/**
 * The licence of each package that one of the bundled modules comes from.
 * @param {string[]} modules Absolute paths.
 * @returns {string}
 */
export function noticesFor(modules) {
  const folders = new Set(modules.flatMap((id) => /^\/.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id) ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  return `${['Crashtest bundles these packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}

/**
 * @param {string} folder
 * @returns {string}
 */
function noticeOf(folder) {
  const { name, version, license } = readJson(join(folder, 'package.json'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} has no licence, so it can't be bundled.`);
  return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
}
