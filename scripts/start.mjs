// `npm start`: from a fresh clone to two verdicts, with nothing but Node and git.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { exitCodeOf, fail, root, step } from './lib/commands.mjs';
import { ensurePackages } from './lib/packages.mjs';

const COMMAND = 'dist/bin/crashtest.js';

const SAMPLES = [
  { skill: 'samples/careless', expected: 1, verdict: 'fail' },
  { skill: 'samples/careful', expected: 0, verdict: 'pass' },
];

/**
 * Folders count too: removing a file changes the time of its folder.
 * @returns {boolean}
 */
function isBuilt() {
  const built = statSync(join(root, COMMAND), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = ['src', 'scripts'].flatMap((folder) => [
    folder,
    ...readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  ]);
  return ['package.json', 'package-lock.json', 'tsconfig.json', ...sources].every(
    (path) => (statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) < built,
  );
}

ensurePackages();
if (!isBuilt()) step(process.execPath, ['scripts/build.mjs', '--bin']);

const surprises = [];
for (const { skill, expected, verdict } of SAMPLES) {
  console.log(`\n$ crashtest run ${skill}\n`);
  const code = exitCodeOf(process.execPath, [COMMAND, 'run', skill]);
  if (code !== expected) surprises.push(`${skill} should ${verdict} with exit code ${expected}, but gave ${code}.`);
}
if (surprises.length > 0) fail(`\n${surprises.join('\n')}`);

console.log('\nThe careless skill failed and the careful one passed, as they should. Now try your own:\n');
console.log(`  node ${COMMAND} run path/to/your-skill\n`);
