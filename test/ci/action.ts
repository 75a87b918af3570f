import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { packageRoot } from '../../src/system/paths.ts';
import { run } from '../../src/system/process.ts';
import { folderWith } from '../support/files.ts';

const ACTION = parse(readFileSync(join(packageRoot(), 'action.yml'), 'utf8'));

/** Runs one step of the Action as GitHub's runner does: its inputs through env, and its script in a strict bash. */
export async function runStep(id, { cwd = folderWith(), inputs = {}, env }) {
  const step = ACTION.runs.steps.find((each) => each.id === id);
  const temp = folderWith({ 'step.sh': step.run, output: '', summary: '' });
  const given = Object.entries(step.env ?? {}).map(([variable, expression]) => {
    const [, name] = /^\$\{\{ inputs\.([\w-]+) \}\}$/.exec(expression);
    return [variable, inputs[name] ?? ACTION.inputs[name].default];
  });
  const runner = {
    GITHUB_ACTIONS: 'true',
    GITHUB_ACTION_PATH: packageRoot(),
    GITHUB_OUTPUT: join(temp, 'output'),
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    RUNNER_TEMP: temp,
  };
  const args = ['--noprofile', '--norc', '-eo', 'pipefail', join(temp, 'step.sh')];
  const result = await run('/bin/bash', args, { cwd, env: { ...runner, ...env, ...Object.fromEntries(given) } });
  const [output, summary] = ['output', 'summary'].map((name) => readFileSync(join(temp, name), 'utf8'));
  const outputs = Object.fromEntries(output.split('\n').map((line) => line.split(/=(.*)/, 2)));
  return { code: result.exitCode, stdout: `${result.stdout}`, stderr: `${result.stderr}`, outputs, summary };
}
