// Shared by the Node reporters. A report that can't be written must not fail the suite.
'use strict';
// Taken now, before a test can mock them.
const { openSync, writeSync } = require('node:fs');
const { stringify } = JSON;
const path = `${__dirname}/../${Date.now()}-${process.pid}.tests.jsonl`;
let descriptor;

const wantsStacks = Boolean(process.env.TEST_REPORT_STACKS);

/** What tells where an error came from. A class that sets no name of its own goes by the class's. */
exports.traceOf = (error) => {
  if (!wantsStacks || typeof error?.stack !== 'string') return {};
  const own = error.name === 'Error' && error.constructor?.name;
  const frames = error.stack.split('\n').filter((line, at) => at === 0 || /^\s+at /.test(line));
  return { error: own && own !== 'Object' ? own : error.name, stack: frames.slice(0, 200).join('\n') };
};

exports.write = (tests) => {
  try {
    let text = descriptor === undefined ? 'test report 1\n' : '';
    descriptor ??= openSync(path, 'a');
    for (const test of tests) {
      text += `${stringify({ ...test, message: test.message?.slice(0, 2000) })}\n`;
    }
    writeSync(descriptor, text);
  } catch {}
};
