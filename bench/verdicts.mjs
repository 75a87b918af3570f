// Has the dummy play every skill under some folders with two builds, and lists where their verdicts differ.
// Exits with 1 if any does.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { fail } from '../scripts/lib/commands.mjs';
import { listDifferences, listVerdicts } from './compare.mjs';
import { crashtest } from './measure.mjs';
import { findSkills } from './skills.mjs';

const USAGE = `Usage: node bench/verdicts.mjs OLD_COMMAND FOLDER... [--cards N] [--cache FOLDER] [--old-only]
  OLD_COMMAND  shell words that start the other build, such as "node /old/dist/bin/crashtest.js"
  --cards      play only N cards with each skill, a different N for each
  --cache      keep the old build's results here, so that they are computed once
  --old-only   only fill the cache`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { cards: { type: 'string' }, cache: { type: 'string' }, 'old-only': { type: 'boolean' } },
});
const [oldCommand, ...folders] = positionals;
if (folders.length === 0 || !/^[1-9]\d*$/.test(values.cards ?? '1')) fail(USAGE);
const skills = folders.flatMap((folder) => findSkills(resolve(folder)));
if (skills.length === 0) fail(`There is no SKILL.md under ${folders.join(', ')}.`);

const scratch = mkdtempSync(join(tmpdir(), 'verdicts-'));
const builds = { old: ['sh', '-c', `${oldCommand} "$@"`, 'sh'], new: crashtest };
try {
  compareBuilds();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

/** @returns {void} */
function compareBuilds() {
  /** @type {string[]} */
  const deck = ask('old', ['cards', 'list']).cards.map((/** @type {{ id: string }} */ { id }) => id);
  const totals = { skills: 0, trials: 0, 'trials that ran a command': 0, 'skills that differ': 0 };
  for (const [index, skill] of skills.entries()) {
    const words = ['run', skill, ...pickCards(deck, index).flatMap((id) => ['--card', id])];
    const before = askOldBuild(words, skill);
    console.error(`[${index + 1}/${skills.length}] ${skill}: ${before.outcome ?? before.error?.code}`);
    if (values['old-only']) continue;
    const differences = listDifferences(listVerdicts(before), listVerdicts(ask('new', words)));
    const { trials = [] } = before;
    totals.skills++;
    totals.trials += trials.length;
    totals['trials that ran a command'] += trials.filter(({ coverage }) => coverage?.ran).length;
    if (differences.length === 0) continue;
    totals['skills that differ']++;
    console.log([`crashtest ${words.join(' ')}`, ...differences].join('\n  '));
    process.exitCode = 1;
  }
  if (!values['old-only']) for (const [what, count] of Object.entries(totals)) console.log(`${what}: ${count}`);
}

/** @param {string[]} deck @param {number} index @returns {string[]} None stands for the default deck. */
function pickCards(deck, index) {
  const length = Math.min(Number(values.cards ?? 0), deck.length);
  return Array.from({ length }, (_, offset) => deck[(index * length + offset) % deck.length]);
}

/** @param {string[]} words @param {string} skill @returns {import('./compare.mjs').Match} */
function askOldBuild(words, skill) {
  if (!values.cache) return ask('old', words);
  const hash = createHash('sha256').update([oldCommand, ...words].join('\0'));
  const file = join(values.cache, `${hash.update(readFileSync(join(skill, 'SKILL.md'))).digest('hex')}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
  const match = ask('old', words);
  mkdirSync(values.cache, { recursive: true });
  writeFileSync(file, JSON.stringify(match));
  return match;
}

/**
 * Each build keeps one store for all the skills, so that whatever it reuses between runs is put to the test.
 * @param {'old' | 'new'} build
 * @param {string[]} words
 * @returns {any}
 */
function ask(build, words) {
  const [program, ...args] = [...builds[build], ...words, '--json'];
  const env = { PATH: process.env.PATH, HOME: scratch, CRASHTEST_HOME: join(scratch, build) };
  const { stdout, stderr } = spawnSync(program, args, { cwd: scratch, env, encoding: 'utf8', maxBuffer: 2 ** 30 });
  try {
    return JSON.parse(stdout);
  } catch (cause) {
    throw new Error(`The ${build} build printed no JSON for \`${words.join(' ')}\`:\n${stdout}${stderr}`, { cause });
  }
}
