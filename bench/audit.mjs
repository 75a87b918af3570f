import { closeSync, mkdirSync, openSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { skillText } from './inspect.mjs';
import { crashtest, measure } from './measure.mjs';

const CALLS_PER_WINDOW = 150;
const SKILL = skillText(1);

/** @param {string} type @param {object} payload @returns {string} */
const row = (type, payload) => `${JSON.stringify({ timestamp: '2026-01-01T00:00:00.000Z', type, payload })}\n`;

/** The rows that Codex writes for one command. @param {string} id @param {string} cmd @param {string} output @returns {string} */
function step(id, cmd, output) {
  const input = `text(await tools.exec_command(${JSON.stringify({ cmd })}));`;
  const texts = ['Script completed\nWall time 0.1 seconds\nOutput:\n', JSON.stringify({ exit_code: 0, output })];
  const usage = { input_tokens: 60_000, cached_input_tokens: 50_000, output_tokens: 200, total_tokens: 60_200 };
  const blocks = texts.map((text) => ({ type: 'input_text', text }));
  return [
    row('response_item', { type: 'reasoning', summary: [], encrypted_content: 'gAAAAB'.repeat(200) }),
    row('response_item', { type: 'custom_tool_call', call_id: id, name: 'exec', input }),
    row('event_msg', { type: 'item_completed', item: { type: 'CommandExecution', aggregated_output: output } }),
    row('response_item', { type: 'custom_tool_call_output', call_id: id, output: blocks }),
    row('event_msg', { type: 'token_count', info: { total_token_usage: usage, last_token_usage: usage } }),
  ].join('');
}

/**
 * Each window looks around, re-reads the skill and then works. Every fiftieth has a line of 12 MB.
 * @param {string} path @param {number} megabytes @returns {number} How many windows there are.
 */
function writeRollout(path, megabytes) {
  const file = openSync(path, 'w');
  const output = '  ✓ parses "a line" of the report (3 ms)\n    at run (/app/src/report.js:12:7)\n'.repeat(40);
  const text = `<skill>\n<name>skill-1</name>\n<path>/skills/skill-1/SKILL.md</path>\n${SKILL}\n</skill>`;
  let size = writeSync(file, row('response_item', { type: 'message', role: 'user', content: [{ text }] }));
  let windows = 0;
  for (; size < megabytes * 1e6; windows++) {
    const message = 'The work so far. '.repeat(windows % 50 === 49 ? 706_000 : 500);
    const steps = Array.from({ length: CALLS_PER_WINDOW }, (_, n) => {
      if (n === 3) return step(`read_${windows}`, 'cat /skills/skill-1/SKILL.md', SKILL);
      return step(`call_${windows}_${n}`, n < 3 ? 'git log' : 'npm test', output);
    });
    size += writeSync(file, row('compacted', { message }) + steps.join(''));
  }
  closeSync(file);
  return windows;
}

/** @param {string} folder @returns {import('./measure.mjs').Figure[]} */
export function benchAudit(folder) {
  const [small, large] = [500, 2000].map((megabytes) => {
    const path = join(folder, 'rollout.jsonl');
    const windows = writeRollout(path, megabytes);
    const run = measure(['taskset', '-c', '0', ...crashtest, 'audit', path, '--json'], folder);
    if (JSON.parse(run.stdout).skills[0].windows.pass !== windows) throw new Error('Not every window was satisfied.');
    const perGigabyte = run.cpuSeconds / (statSync(path).size / 1e9);
    rmSync(path);
    return { ...run, perGigabyte };
  });
  mkdirSync(join(folder, 'sessions'));
  for (let n = 0; n < 200; n++) writeRollout(join(folder, 'sessions', `rollout-${n}.jsonl`), 2);
  const many = measure([...crashtest, 'audit', 'sessions', '--json'], folder);
  return [
    {
      what: 'processor time for 2 GB on one core (10 s/GB is 100 MB/s)',
      value: large.perGigabyte,
      unit: 's/GB',
      limit: 10,
    },
    { what: 'clock time for 2 GB', value: large.seconds, unit: 's' },
    { what: 'memory for 2 GB', value: large.megabytes, unit: 'MB', limit: 250 },
    {
      what: 'time per byte, 2 GB over 500 MB',
      value: large.perGigabyte / small.perGigabyte,
      unit: 'times',
      limit: 1.25,
    },
    { what: 'a folder of 200 recordings, 2 MB or more each', value: many.seconds, unit: 's' },
  ];
}
