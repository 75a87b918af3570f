import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Env } from '../system/process.ts';
import { JEST } from './helpers/jest.ts';
import { NODE_TEST } from './helpers/node-test.ts';
import { preload, WRITER } from './helpers/preload.ts';
import { PYTEST_FILES } from './helpers/pytest.ts';
import { UNITTEST_FILES } from './helpers/unittest.ts';
import { VITEST } from './helpers/vitest.ts';

/**
 * Makes node:test, Vitest, Jest, pytest and unittest report into `folder`, which must be empty and which the test
 * command sees at `folderAsSeen`. Gives the variables to add to its environment: `NODE_OPTIONS` and `PYTHONPATH`.
 */
export function instrument(folder: string, folderAsSeen: string): Env {
  // NODE_OPTIONS has its own quoting: double quotes, with backslash escapes.
  const flag = `--require "${join(folderAsSeen, 'node_modules/preload.cjs').replace(/["\\]/g, '\\$&')}"`;
  // Coverage tools skip node_modules. Anywhere else, the helpers would count against a project's threshold.
  const files = {
    'node_modules/preload.cjs': preload(flag),
    'node_modules/writer.cjs': WRITER,
    'node_modules/node-test.cjs': NODE_TEST,
    'node_modules/vitest.mjs': VITEST,
    'node_modules/jest.cjs': JEST,
    ...PYTEST_FILES,
    ...UNITTEST_FILES,
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return { NODE_OPTIONS: flag, PYTHONPATH: folderAsSeen };
}
