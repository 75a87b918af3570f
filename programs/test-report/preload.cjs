// Loaded into every Node process of the command, it finds out which runner, if any, the process is.
'use strict';

const OWN_FLAG = /--require "(?:[^"\\]|\\.)*\/node_modules\/preload\.cjs"/;

// The variable keeps a runner that a test starts out of the report.
function claim() {
  process.env.TEST_REPORT_CLAIMED = '1';
  // Spares the runner's workers the cost of loading this file.
  const rest = (process.env.NODE_OPTIONS ?? '').replace(OWN_FLAG, '').trim();
  if (rest) process.env.NODE_OPTIONS = rest;
  else delete process.env.NODE_OPTIONS;
}

function installedScript() {
  try {
    return /jest|vitest|mocha/.test(process.argv[1])
      ? require('node:fs').realpathSync(require.resolve(process.argv[1]))
      : '';
  } catch {
    return '';
  }
}

const has = (option) => process.argv.some((word) => word.split('=')[0] === option);

function addArguments(...words) {
  const end = process.argv.indexOf('--');
  process.argv.splice(end === -1 ? process.argv.length : end, 0, ...words);
}

if (!process.env.TEST_REPORT_CLAIMED && !process.env.NODE_TEST_CONTEXT) {
  const script = installedScript();
  if (script.endsWith('/vitest/vitest.mjs')) {
    claim();
    if (!['bench', 'list', 'init', 'complete'].includes(process.argv[2])) {
      if (!has('--reporter')) addArguments('--reporter=default');
      addArguments(`--reporter=${__dirname}/vitest.mjs`);
    }
  } else if (/\/jest(-cli)?\/bin\/jest\.js$/.test(script)) {
    claim();
    if (!has('--testResultsProcessor') && !has('--test-results-processor')) {
      addArguments(`--testResultsProcessor=${__dirname}/jest.cjs`);
    }
  } else if (/\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/.test(script)) {
    require('./mocha.cjs').listen(claim);
  } else {
    require('./node-test.cjs').listen(claim);
  }
}
