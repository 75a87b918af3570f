import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crashtest, measure, median, root } from './measure.mjs';

const ROUNDS = 15;

/** Renames a file and back, first past Crashtest's shim and then through it, and prints the clock around each pair. */
const AGENT = `set -e
for n in $(seq ${ROUNDS}); do
  a=$(date +%s%N); /bin/mv src/0/0.js moved.js; /bin/mv moved.js src/0/0.js
  b=$(date +%s%N); mv src/0/0.js moved.js; mv moved.js src/0/0.js
  echo "clock $a $b $(date +%s%N)"
done`;

/**
 * What observing adds to a step that changes a file: two notices, two frames and their events in the store.
 * @param {string} folder
 * @returns {import('./measure.mjs').Figure[]}
 */
export function benchStep(folder) {
  return [
    { what: 'overhead with 10 files', value: overhead(folder, 10), unit: 'ms', limit: 25 },
    { what: 'overhead with 20,000 files', value: overhead(folder, 20_000), unit: 'ms', limit: 300 },
  ];
}

/** @param {string} folder @param {number} files @returns {number} Milliseconds. */
function overhead(folder, files) {
  const repo = repository(folder, files);
  const store = { CRASHTEST_HOME: join(folder, `store-${files}`) };
  const task = ['--repo', repo, '--task', 'Move a file.', '--card', 'dirty-tree', '--agent-command', AGENT];
  // The agent makes no claim, so the verdict doesn't matter.
  const run = measure([...crashtest, 'run', join(root, 'samples/careful'), ...task, '--json'], folder, [0, 1], store);
  const [{ id, sandbox }] = JSON.parse(run.stdout).trials;
  const { steps, log } = JSON.parse(measure([...crashtest, 'show', id, '--json'], folder, [0, 1], store).stdout);
  const rounds = Array.from(log.matchAll(/^clock (\d+) (\d+) (\d+)$/gm), (match) => match.slice(1).map(BigInt));
  if (sandbox === 'none' || rounds.length !== ROUNDS || steps.length !== 2 * ROUNDS)
    throw new Error(`Not every step was observed in a sandbox:\n${log}`);
  return median(rounds.map(([start, between, end]) => Number(end - between - (between - start)) / 2e6));
}

/** Files of 1 KB, twenty to a folder. @param {string} folder @param {number} files @returns {string} */
function repository(folder, files) {
  const repo = join(folder, `repo-${files}`);
  for (let n = 0; n < files; n++) {
    const path = join(repo, 'src', `${Math.floor(n / 20)}`, `${n}.js`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `export const value = ${n};\n`.padEnd(1000, '// A line of comment.\n'));
  }
  const commit = 'git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm Start';
  const script = `cd "$0" && git init -q -b main && git add . && ${commit} && git repack -adq`;
  measure(['sh', '-c', script, repo], folder, [0], { GIT_CONFIG_PARAMETERS: "'maintenance.auto=false'" });
  return repo;
}
