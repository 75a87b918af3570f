import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../system/process.ts';
import { readProgram } from '../system/programs.ts';

/** They go in node_modules, which coverage tools skip. Anywhere else they would count against a project's threshold. */
const NODE_FILES = ['preload.cjs', 'writer.cjs', 'node-test.cjs', 'vitest.mjs', 'jest.cjs'];
const PYTHON_FILES = ['per_test_report.py', 'sitecustomize.py', 'unittest_report.py'];

/**
 * Makes the plugin look installed, so that pytest finds it on `PYTHONPATH`. Naming it with `-p` would make a command
 * that sets its own `PYTHONPATH` fail, where this way it only goes unreported.
 */
const DIST_INFO = 'per_test_report-1.dist-info';

/**
 * Makes node:test, Vitest, Jest, pytest and unittest report into `folder`, which must be empty and which the test
 * command sees at `folderAsSeen`. Gives the variables to add to its environment: `NODE_OPTIONS` and `PYTHONPATH`.
 */
export function instrument(folder: string, folderAsSeen: string): Env {
  const write = (path: string, text: string): void => writeFileSync(join(folder, path), text);
  for (const name of ['node_modules', DIST_INFO]) mkdirSync(join(folder, name), { recursive: true });
  for (const name of NODE_FILES) write(`node_modules/${name}`, readProgram(`test-report/${name}`));
  for (const name of PYTHON_FILES) write(name, readProgram(`test-report/${name}`));
  write(`${DIST_INFO}/METADATA`, 'Metadata-Version: 2.1\nName: per-test-report\nVersion: 1\n');
  write(`${DIST_INFO}/entry_points.txt`, '[pytest11]\nper_test_report = per_test_report\n');
  // NODE_OPTIONS has its own quoting: double quotes, with backslash escapes.
  const preload = join(folderAsSeen, 'node_modules/preload.cjs').replace(/["\\]/g, '\\$&');
  return { NODE_OPTIONS: `--require "${preload}"`, PYTHONPATH: folderAsSeen };
}
