// A Jest results processor. Unlike `--json` or `--reporters`, it leaves the project's own output as it was.
'use strict';
const { stripVTControlCharacters: plain } = require('node:util');
const { traceOf, write } = require('./writer.cjs');

function testOf(file, result) {
  const test = { file, name: [...result.ancestorTitles, result.title].join(' > ') };
  if (result.status !== 'failed') return { ...test, status: result.status === 'passed' ? 'passed' : 'skipped' };
  const message = plain(result.failureMessages[0] ?? '');
  const [detail] = result.failureDetails ?? [];
  const assertion = Boolean(detail?.matcherResult) || /^(Error: expect[(.]|assert[(.]|AssertionError)/.test(message);
  // Jest keeps an error only as text, which starts with its name.
  const trace = traceOf({ name: /^[\w$]+/.exec(message)?.[0], stack: message });
  return { ...test, status: 'failed', message, assertion, ...trace };
}

function testsOfFile({ testFilePath: file, testResults, testExecError, failureMessage }) {
  const tests = testResults.map((result) => testOf(file, result));
  if (!testExecError) return tests;
  const message = plain(testExecError.message || failureMessage || '');
  return [...tests, { file, name: '', wholeFile: true, status: 'failed', message, assertion: false }];
}

module.exports = (results) => {
  try {
    write(results.testResults.flatMap(testsOfFile));
  } catch {}
  return results;
};
