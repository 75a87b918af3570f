// `npm start`: from a fresh clone to the demo, with nothing but Node and git.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { exitCodeOf, root, step } from './lib/commands.mjs';
import { ensurePackages } from './lib/packages.mjs';

const COMMAND = 'dist/bin/crashtest.js';

/**
 * Folders count too: removing a file changes the time of its folder.
 * @returns {boolean}
 */
function isBuilt() {
  const built = statSync(join(root, 'dist/viewer.html'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = ['src', 'web', 'scripts'].flatMap((folder) => [
    folder,
    ...readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  ]);
  return ['package.json', 'package-lock.json', 'tsconfig.json', ...sources].every(
    (path) => (statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) < built,
  );
}

ensurePackages();
if (!isBuilt()) step(process.execPath, ['scripts/build.mjs', '--no-lib']);

process.exitCode = exitCodeOf(process.execPath, [COMMAND, 'demo']) ?? 1;
if (process.exitCode === 0)
  console.log(`From this clone, \`crashtest\` is \`node ${COMMAND}\`. \`npm install -g .\` puts it on your PATH.`);
