// Listens to the events that node:test emits on its `TestsStream`. Adding a `--test-reporter` would be the usual way,
// but Node refuses to start when reporters and destinations don't pair up, and the command may bring its own.
'use strict';
const { resolve } = require('node:path');
const { Readable } = require('node:stream');
const { traceOf, write } = require('./writer.cjs');

const cwd = process.cwd();
const runs = new WeakMap();
const seen = { events: false, failure: false, unfinished: new Map(), wholeFiles: new Set() };
const isSet = (flag) => flag !== undefined && flag !== false;
const isWholeFile = ({ name, nesting, file }) => nesting === 0 && resolve(cwd, name) === file;

function countUnfinished(data, change) {
  if (data.file && !isWholeFile(data)) seen.unfinished.set(data.file, (seen.unfinished.get(data.file) ?? 0) + change);
}

function onResult(run, data, passed) {
  const { name, nesting, file, details } = data;
  const error = details?.error;
  const cause = error?.cause ?? error;
  const failed = !passed && !isSet(data.todo);
  const status = failed ? 'failed' : isSet(data.skip) || isSet(data.todo) ? 'skipped' : 'passed';
  const inherited = error?.failureType === 'subtestsFailed';
  const titles = [...run.open.slice(0, nesting).map((parent) => parent.name), name];
  const test = { file, name: titles.join(' > '), status };
  if (isWholeFile(data)) {
    test.wholeFile = true;
    seen.wholeFiles.add(file);
  }
  if (failed) {
    seen.failure = true;
    test.message = (test.wholeFile && run.stderr.get(file)) || String(cause?.message ?? cause);
    test.assertion = inherited
      ? !run.open[nesting]?.crashed
      : cause?.code === 'ERR_ASSERTION' || cause?.name === 'AssertionError';
    if (!inherited && details?.type !== 'suite') Object.assign(test, traceOf(cause));
    if (!test.assertion && run.open[nesting - 1]) run.open[nesting - 1].crashed = true;
  }
  // A suite is listed only when it says something that its tests don't.
  if (details?.type !== 'suite' || isSet(data.skip) || (failed && !inherited)) write([test]);
}

function onEvent(run, type, data) {
  if (type === 'test:enqueue') countUnfinished(data, 1);
  else if (type === 'test:start') run.open[data.nesting] = { name: data.name };
  else if (type === 'test:stderr') {
    const file = resolve(cwd, data.file);
    const text = (run.stderr.get(file) ?? '') + data.message;
    run.stderr.set(file, text.slice(0, 2000));
  } else if (type === 'test:pass' || type === 'test:fail') {
    countUnfinished(data, -1);
    onResult(run, data, type === 'test:pass');
  }
}

function writeWholeFile(file, result) {
  if (!seen.wholeFiles.has(file)) write([{ file, name: '', wholeFile: true, ...result }]);
  seen.wholeFiles.add(file);
}

// A file run directly has no parent process to report that it crashed or held no tests.
function reportScript(file, code) {
  if (!seen.events && !process.moduleLoadList.includes('NativeModule test')) return;
  if (code !== 0 && !seen.failure) {
    writeWholeFile(file, { status: 'failed', message: seen.crash ?? `Exited with code ${code}` });
  } else if (!seen.events) writeWholeFile(file, { status: 'passed' });
}

// Node says nothing of a file that calls process.exit(0) between two tests.
function reportUnfinished() {
  for (const [file, count] of seen.unfinished) if (count > 0) writeWholeFile(file, { status: 'passed' });
}

exports.listen = (claim) => {
  const isRunner = process.execArgv.includes('--test');
  const script = process.argv[1];
  if (isRunner) claim();
  process.on('uncaughtExceptionMonitor', (error) => (seen.crash = error instanceof Error ? error.message : undefined));
  process.on('exit', (code) => {
    if (!isRunner) reportScript(script, Number(process.exitCode ?? code));
    reportUnfinished();
  });
  const base = Object.getPrototypeOf(Readable.prototype);
  function emit(...args) {
    const [type, data] = args;
    if (typeof type === 'string' && type.startsWith('test:') && this.constructor.name === 'TestsStream') {
      try {
        if (!runs.has(this)) {
          runs.set(this, { open: [], stderr: new Map() });
          seen.events = true;
          claim();
          write([]);
        }
        onEvent(runs.get(this), type, data);
      } catch {}
    }
    return base.emit.apply(this, args);
  }
  Object.defineProperty(Readable.prototype, 'emit', { value: emit, writable: true, configurable: true });
};
