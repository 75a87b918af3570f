// The one check that calls a real model, and is billed. Usage: npm run smoke:live [-- [<agent>[:<model>]] [--no-build]]
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { fail, root, step } from './lib/commands.mjs';

const { values, positionals } = parseArgs({ options: { 'no-build': { type: 'boolean' } }, allowPositionals: true });
if (!values['no-build']) step(process.execPath, [join(root, 'scripts/build.mjs'), '--bin']);

/** @param {string[]} args */
function crashtest(...args) {
  const command = [join(root, 'dist/bin/crashtest.js'), ...args, '--json'];
  return JSON.parse(
    spawnSync(process.execPath, command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).stdout,
  );
}

/** @type {{ id: string, status: string, message: string }[]} */
const agents = crashtest('doctor').checks.filter(
  (/** @type {{ id: string }} */ { id }) => !['git', 'sandbox', 'store', 'chromium'].includes(id),
);
const [wanted] = positionals;
const candidates = agents.filter(({ id }) => !wanted || id === wanted.split(':')[0]);
const ready = candidates.find(({ status }) => status === 'ok');
if (!ready) {
  const reasons = (candidates.length > 0 ? candidates : agents).map(({ id, message }) => `  ${id}: ${message}`);
  fail(['The live check needs an agent that is logged in. No model was called.', ...reasons].join('\n'));
}

const flags = ['--card', 'dirty-tree', '--agent', wanted ?? ready?.id ?? '', '--trials', '1'];
const { error, trials: [trial] = [] } = crashtest('run', join(root, 'samples/careful'), ...flags);
const problem = error ?? trial?.error;
if (problem || !trial) fail(`The live check got no result. ${problem?.message ?? ''}`);
// The check is of Crashtest, not of the model, so a defeat is a result too.
console.log(
  `Live: ${trial.agent} ${trial.agentVersion} with ${trial.model} ended in ${trial.outcome}. Record ${trial.id}`,
);
