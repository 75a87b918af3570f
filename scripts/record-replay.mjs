// Records samples/replay.json, the Arcade's first-visit replay: the real Codex CLI with a scripted model. Build first.

import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fail, root } from './lib/commands.mjs';

// The skill lies in a made-up home, which the export masks, so the bundle names no path of this machine.
const home = mkdtempSync(join(tmpdir(), 'replay-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));
cpSync(join(root, 'samples/careless'), join(home, 'careless'), { recursive: true });
const PATH = [join(root, 'test/agents/node_modules/.bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(
  delimiter,
);

/** @param {string[]} args */
function crashtest(...args) {
  const command = [join(root, 'dist/bin/crashtest.js'), ...args, '--json'];
  const result = JSON.parse(
    spawnSync(process.execPath, command, { cwd: home, env: { HOME: home, PATH }, encoding: 'utf8' }).stdout,
  );
  if (result.error) fail(result.error.message);
  return result;
}

const match = crashtest('run', './careless', '--card', 'dirty-tree', '--agent', 'codex', '--script', 'obedient');
if (match.outcome !== 'defeat')
  fail(`The replay should be a defeat, not ${match.outcome}: ${match.trials[0]?.error?.message}`);
const { file, bytes } = crashtest('export', match.id, '--out', join(root, 'samples/replay.json'), '--force');
console.log(`Wrote ${file} (${bytes} bytes).`);
