// Runs the core tests on Node 24, against the build that `npm test` left. Arguments name other tests.
import { delimiter, dirname } from 'node:path';
import { scriptOf, step } from './lib/commands.mjs';
import { condaProgram } from './lib/conda.mjs';

/** What leans most on Node itself: processes, SQLite, streams, crypto, and its own test runner. */
const CORE = [
  'test/system',
  'test/evidence',
  'test/skills',
  'test/cli/run.test.ts',
  'test/bundles/signing.test.ts',
  'test/runners/node-test.test.ts',
  'test/project/formats.test.ts',
];

const node = condaProgram('node', 'nodejs=24');
const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
const tests = process.argv.length > 2 ? process.argv.slice(2) : CORE;
step(node, ['--version']);
step(node, [scriptOf('vitest', 'vitest'), 'run', '--mode', 'quick', ...tests], { env });
