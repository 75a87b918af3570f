import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { instrument } from '../../src/runners/instrument.ts';
import { readReport } from '../../src/runners/report.ts';
import { run } from '../../src/system/process.ts';
import { folderWith } from '../support/files.ts';

export const listResults = (tests) =>
  tests?.map((test) => `${test.status} ${test.file}: ${test.wholeFile ? '(whole file)' : test.name}`);

/** Runs `command` in `root` with instrumentation, and checks that it exits as it does without. */
export async function reportOf(command, root) {
  const home = folderWith();
  const folder = join(home, 'the reports');
  mkdirSync(folder);
  const env = { PATH: process.env.PATH, HOME: home, NO_COLOR: '1', npm_config_update_notifier: 'false' };
  const runWith = (extra) => run('sh', ['-c', command], { cwd: root, env: { ...env, ...extra }, mergeOutput: true });
  const plain = await runWith({});
  const result = await runWith(instrument(folder, folder, env));
  const output = result.stdout.toString();
  expect(result.exitCode === 0, output).toBe(plain.exitCode === 0);
  const tests = await readReport(folder, root);
  return {
    tests,
    output,
    exitCode: result.exitCode,
    lines: listResults(tests),
    named: (name) => tests?.find((test) => test.name === name),
  };
}
