// Shared by the Node reporters. A report that can't be written must not fail the suite.
'use strict';
// Taken now, before a test can mock them.
const { openSync, writeSync } = require('node:fs');
const { stringify } = JSON;
const path = `${__dirname}/../${Date.now()}-${process.pid}.tests.jsonl`;
let descriptor;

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
