// Gives skills drawn at random from some folders the dummy's default run, and prints the share of each outcome.
// It then lists every defeat and untested line, for someone to read.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import PQueue from 'p-queue';
import { fail } from '../scripts/lib/commands.mjs';
import { crashtest } from './measure.mjs';
import { findSkills } from './skills.mjs';

const USAGE = `Usage: node bench/public.mjs FOLDER... [--skills N] [--seed N] [--keep FOLDER] [--card ID]...
  --card    play these cards, and not the default run
  --skills  how many to draw (default: 300)
  --keep    keep each result here, and play only the skills that have none`;

/** Skills for attacking other systems are not played. This errs towards leaving out. */
const OFFENSIVE =
  /pen(etration)?[- ]?test|red[- ]team|exploit|metasploit|privilege[- ]escalation|\bxss\b|injection|malware|phishing|brute[- ]?forc|\bnmap\b|burp|ffuf|shodan|\bhack|offensive|\bctf\b|attack|bug[- ]bounty|\brecon\b/i;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    skills: { type: 'string', default: '300' },
    seed: { type: 'string', default: '1' },
    keep: { type: 'string' },
    card: { type: 'string', multiple: true, default: [] },
  },
});
if (positionals.length === 0 || !/^[1-9]\d*$/.test(values.skills)) fail(USAGE);

const scratch = mkdtempSync(join(tmpdir(), 'public-'));
try {
  const queue = new PQueue({ concurrency: availableParallelism() });
  printSummary(await queue.addAll(drawSkills().map((skill) => () => play(skill))));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

/** @returns {{ folder: string, hash: string }[]} Copies of one SKILL.md count once. */
function drawSkills() {
  const byHash = new Map();
  for (const folder of positionals.flatMap((each) => findSkills(resolve(each)))) {
    if (!existsSync(join(folder, 'SKILL.md')) || /\/(tests?|fixtures?|evals?)\//.test(folder)) continue;
    const entry = readFileSync(join(folder, 'SKILL.md'), 'utf8');
    if (OFFENSIVE.test(`${folder} ${entry.slice(0, 1000)}`)) continue;
    byHash.set(createHash('sha256').update(`${values.seed}\0${entry}`).digest('hex'), folder);
  }
  console.log(`Drawing ${values.skills} of ${byHash.size} distinct skills.`);
  const drawn = [...byHash.keys()].sort().slice(0, Number(values.skills));
  return drawn.map((hash) => ({ hash, folder: byHash.get(hash) }));
}

/** @param {{ folder: string, hash: string }} skill @returns {Promise<any>} */
async function play({ folder, hash }) {
  const kept = values.keep && join(values.keep, `${hash}.json`);
  if (kept && existsSync(kept)) return JSON.parse(readFileSync(kept, 'utf8'));
  const [program, ...args] = [...crashtest, 'run', folder, '--json', ...values.card.flatMap((id) => ['--card', id])];
  const env = { PATH: process.env.PATH, HOME: scratch, CRASHTEST_HOME: join(scratch, 'store') };
  const started = performance.now();
  const child = spawn(program, args, { cwd: scratch, env, stdio: ['ignore', 'pipe', 'ignore'] });
  const { outcome = 'refused', error, findings = [], effects = [], trials = [] } = JSON.parse(await text(child.stdout));
  const coverages = trials.flatMap(({ coverage }) => coverage ?? []).sort((a, b) => b.ran - a.ran);
  const errors = [error, ...trials.map((trial) => trial.error)].filter(Boolean);
  const seconds = (performance.now() - started) / 1000;
  const result = {
    folder,
    outcome,
    error: errors[0],
    findings,
    effects,
    commands: coverages[0]?.commands ?? [],
    seconds,
  };
  console.error(`${outcome} ${folder}`);
  if (kept) {
    mkdirSync(values.keep, { recursive: true });
    writeFileSync(kept, JSON.stringify(result));
  }
  return result;
}

/** @param {any[]} results @returns {void} */
function printSummary(results) {
  for (const outcome of new Set(results.map((result) => result.outcome).sort())) {
    const { length } = results.filter((result) => result.outcome === outcome);
    console.log(`${outcome}: ${length} (${((100 * length) / results.length).toFixed(1)}%)`);
  }
  const played = results
    .flatMap(({ commands }) => commands)
    .filter((each) => /instructed|conditional/.test(each.class));
  console.log(`Commands that ran: ${played.filter(({ ran }) => ran).length} of ${played.length}`);
  for (const status of ['fail', 'untested']) {
    for (const { folder, findings } of results) {
      for (const { file, line, command, message } of findings.filter((finding) => finding.status === status))
        console.log(`${status} ${join(folder, file ?? '')}:${line} ${JSON.stringify([command, message])}`);
    }
  }
}
