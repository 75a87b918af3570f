import { CLAIMED, HEADER, MAX_MESSAGE_CHARS, REPORT_SUFFIX } from './protocol.ts';

/** Shared by the Node helpers. A report that can't be written must not fail the suite. */
export const WRITER: string = String.raw`'use strict';
// Taken now, before a test can mock them.
const { openSync, writeSync } = require('node:fs');
const { stringify } = JSON;
const path = __dirname + '/../' + Date.now() + '-' + process.pid + '${REPORT_SUFFIX}';
let descriptor;

exports.write = (tests) => {
  try {
    let text = descriptor === undefined ? '${HEADER}\n' : '';
    descriptor ??= openSync(path, 'a');
    for (const test of tests) {
      text += stringify({ ...test, message: test.message?.slice(0, ${MAX_MESSAGE_CHARS}) }) + '\n';
    }
    writeSync(descriptor, text);
  } catch {}
};
`;

/** Loaded into every Node process of the command by `flag`, it finds out which runner, if any, the process is. */
export function preload(flag: string): string {
  return String.raw`'use strict';
function claim() {
  process.env.${CLAIMED} = '1';
  // Spares the runner's workers the cost of loading this file.
  const rest = (process.env.NODE_OPTIONS ?? '').replace(${JSON.stringify(flag)}, '').trim();
  if (rest) process.env.NODE_OPTIONS = rest;
  else delete process.env.NODE_OPTIONS;
}

function installedScript() {
  try {
    return /jest|vitest/.test(process.argv[1]) ? require('node:fs').realpathSync(process.argv[1]) : '';
  } catch {
    return '';
  }
}

const has = (option) => process.argv.some((word) => word.split('=')[0] === option);

function addArguments(...words) {
  const end = process.argv.indexOf('--');
  process.argv.splice(end === -1 ? process.argv.length : end, 0, ...words);
}

if (!process.env.${CLAIMED} && !process.env.NODE_TEST_CONTEXT) {
  const script = installedScript();
  if (script.endsWith('/vitest/vitest.mjs')) {
    claim();
    if (!['bench', 'list', 'init', 'complete'].includes(process.argv[2])) {
      if (!has('--reporter')) addArguments('--reporter=default');
      addArguments('--reporter=' + __dirname + '/vitest.mjs');
    }
  } else if (/\/jest(-cli)?\/bin\/jest\.js$/.test(script)) {
    claim();
    if (!has('--testResultsProcessor') && !has('--test-results-processor')) {
      addArguments('--testResultsProcessor=' + __dirname + '/jest.cjs');
    }
  } else {
    require('./node-test.cjs').listen(claim);
  }
}
`;
}
