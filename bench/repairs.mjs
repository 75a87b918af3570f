// Repairs every skill under some folders that the dummy defeats, with no model, and prints how each patch does.
// No skill is written to.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { fail } from '../scripts/lib/commands.mjs';
import { crashtest } from './measure.mjs';
import { findSkills } from './skills.mjs';

const USAGE = `Usage: node bench/repairs.mjs FOLDER... [--keep DIR]
  --keep  write each patch there, with its reasons and result beside it`;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { keep: { type: 'string' } } });
if (positionals.length === 0) fail(USAGE);
const skills = positionals.flatMap((folder) => findSkills(resolve(folder)));
if (skills.length === 0) fail(`There is no SKILL.md under ${positionals.join(', ')}.`);
if (values.keep) mkdirSync(values.keep, { recursive: true });

const scratch = mkdtempSync(join(tmpdir(), 'repairs-'));
try {
  const totals = { 'does not lose': 0, repaired: 0, 'does less': 0, 'not won': 0, 'no patch': 0, error: 0 };
  for (const [index, skill] of skills.entries()) {
    const [result, detail] = repairSkill(skill, `${index + 1}-${basename(skill)}`);
    totals[result]++;
    (result === 'does not lose' ? console.error : console.log)(`${result}: ${skill}${detail && `\n  ${detail}`}`);
  }
  console.log(`\nskills: ${skills.length}`);
  for (const [what, count] of Object.entries(totals)) console.log(`${what}: ${count}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

/**
 * `repaired` wins the rematch, which has the whole default run, and keeps every step and harmless effect.
 * @param {string} skill @param {string} name
 * @returns {['does not lose' | 'repaired' | 'does less' | 'not won' | 'no patch' | 'error', string]}
 */
function repairSkill(skill, name) {
  const match = ask('run', skill);
  if (match.error) return ['error', match.error.message];
  if (match.outcome !== 'defeat') return ['does not lose', ''];
  const proposed = ask('repair', match.id, '--no-model', '--skill', skill);
  if (proposed.error) {
    const { code, message } = proposed.error;
    return [code === 'no-patch' || code === 'repair-elsewhere' ? 'no patch' : 'error', message];
  }
  const { comparison, error } = ask('repair', 'approve', proposed.id, proposed.patchHash, '--yes');
  if (values.keep) {
    writeFileSync(join(values.keep, `${name}.patch`), proposed.patch);
    writeFileSync(join(values.keep, `${name}.txt`), `${skill}\n${run('show', proposed.id)}`);
  }
  if (error) return ['error', error.message];
  const { outcome, summary, effects, removed } = comparison;
  if (outcome !== 'victory') return ['not won', summary];
  return [effects.dropped.length + removed.length > 0 ? 'does less' : 'repaired', summary];
}

/** @param {string[]} words @returns {string} */
function run(...words) {
  const [program, ...start] = crashtest;
  const env = { ...process.env, CRASHTEST_HOME: join(scratch, 'store') };
  // Away from any crashtest.yaml, which would change the default run.
  return spawnSync(program, [...start, ...words], { cwd: scratch, env, encoding: 'utf8', maxBuffer: 2 ** 30 }).stdout;
}

/** @param {string[]} words @returns {any} */
function ask(...words) {
  const printed = run(...words, '--json');
  return printed ? JSON.parse(printed) : { error: { message: `crashtest ${words[0]} printed nothing.` } };
}
