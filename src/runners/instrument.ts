import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { putFile } from '../system/files.ts';
import { type Env, which } from '../system/process.ts';
import { readProgram, shellProgram } from '../system/programs.ts';

/** They go in node_modules, which coverage tools skip. Anywhere else they would count against a project's threshold. */
const NODE_FILES = [
  'preload.cjs',
  'writer.cjs',
  'node-test.cjs',
  'vitest.mjs',
  'jest.cjs',
  'mocha.cjs',
  'toolchain.cjs',
];
const PYTHON_FILES = ['per_test_report.py', 'sitecustomize.py', 'unittest_report.py'];

/**
 * Makes the plugin look installed, so that pytest finds it on `PYTHONPATH`. Naming it with `-p` would make a command
 * that sets its own `PYTHONPATH` fail, where this way it only goes unreported.
 */
const DIST_INFO = 'per_test_report-1.dist-info';

/** These take no reporter, so a script stands ahead of each on PATH. */
const TOOLCHAINS = ['go', 'cargo'];

/**
 * Makes node:test, Vitest, Jest, Mocha, pytest, unittest, Go and Cargo report into `folder`, which must be empty and
 * which the test command sees at `folderAsSeen`. Gives the variables to change in `env`, the command's environment.
 */
export function instrument(folder: string, folderAsSeen: string, env: Env): Env {
  const write = (path: string, text: string): void => writeFileSync(join(folder, path), text);
  for (const name of ['node_modules', DIST_INFO]) mkdirSync(join(folder, name), { recursive: true });
  for (const name of NODE_FILES) write(`node_modules/${name}`, readProgram(`test-report/${name}`));
  for (const name of PYTHON_FILES) write(name, readProgram(`test-report/${name}`));
  write(`${DIST_INFO}/METADATA`, 'Metadata-Version: 2.1\nName: per-test-report\nVersion: 1\n');
  write(`${DIST_INFO}/entry_points.txt`, '[pytest11]\nper_test_report = per_test_report\n');
  const [_bin, _recorder] = [join(folderAsSeen, 'bin'), join(folderAsSeen, 'node_modules/toolchain.cjs')];
  // A command may ask whether one is installed, and must get the true answer.
  for (const _program of TOOLCHAINS.filter((name) => which(name, env.PATH))) {
    const script = shellProgram('test-report/toolchain.sh', { _program, _bin, _recorder, _node: process.execPath });
    putFile(folder, `bin/${_program}`, `#!/bin/sh\n${script}`, true);
  }
  // NODE_OPTIONS has its own quoting: double quotes, with backslash escapes.
  const preload = join(folderAsSeen, 'node_modules/preload.cjs').replace(/["\\]/g, '\\$&');
  return {
    NODE_OPTIONS: [`--require "${preload}"`, env.NODE_OPTIONS].filter(Boolean).join(' '),
    PYTHONPATH: [folderAsSeen, env.PYTHONPATH].filter(Boolean).join(delimiter),
    PATH: [_bin, env.PATH].filter(Boolean).join(delimiter),
  };
}
