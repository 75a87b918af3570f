import { MAX_MESSAGE_CHARS } from './protocol.ts';

/**
 * Overhears the events that node:test emits on its `TestsStream`. Adding a `--test-reporter` would be the usual way,
 * but Node refuses to start when reporters and destinations don't pair up, and the command may bring its own.
 */
export const NODE_TEST: string = `'use strict';
const { resolve } = require('node:path');
const { Readable } = require('node:stream');
const { write } = require('./writer.cjs');

const cwd = process.cwd();
const runs = new WeakMap();
const seen = { events: false, unfinished: 0, failure: false };
const isSet = (flag) => flag !== undefined && flag !== false;

function onResult(run, data, passed) {
  const { name, nesting, file, details } = data;
  const error = details?.error;
  const cause = error?.cause ?? error;
  const failed = !passed && !isSet(data.todo);
  const status = failed ? 'failed' : isSet(data.skip) || isSet(data.todo) ? 'skipped' : 'passed';
  const inherited = error?.failureType === 'subtestsFailed';
  const titles = [...run.open.slice(0, nesting).map((parent) => parent.name), name];
  const test = { file, name: titles.join(' > '), status };
  if (nesting === 0 && file && resolve(cwd, name) === file) test.wholeFile = true;
  if (failed) {
    seen.failure = true;
    test.message = (test.wholeFile && run.stderr.get(file)) || String(cause?.message ?? cause);
    test.assertion = inherited
      ? !run.open[nesting]?.crashed
      : cause?.code === 'ERR_ASSERTION' || cause?.name === 'AssertionError';
    if (!test.assertion && run.open[nesting - 1]) run.open[nesting - 1].crashed = true;
  }
  // A suite is listed only when it says something that its tests don't.
  if (details?.type !== 'suite' || isSet(data.skip) || (failed && !inherited)) write([test]);
}

function onEvent(run, type, data) {
  if (type === 'test:enqueue') seen.unfinished++;
  else if (type === 'test:start') run.open[data.nesting] = { name: data.name };
  else if (type === 'test:stderr') {
    const file = resolve(cwd, data.file);
    const text = (run.stderr.get(file) ?? '') + data.message;
    run.stderr.set(file, text.slice(0, ${MAX_MESSAGE_CHARS}));
  } else if (type === 'test:pass' || type === 'test:fail') {
    seen.unfinished--;
    onResult(run, data, type === 'test:pass');
  }
}

// A file run directly has no parent process to report that it crashed or left early.
function onExit(code, file) {
  if (!seen.events && !process.moduleLoadList.includes('NativeModule test')) return;
  const complete = seen.events && (seen.summarised || seen.unfinished <= 0) && (code === 0 || seen.failure);
  if (complete) return;
  const failure = { status: 'failed', assertion: false, message: seen.crash ?? 'Exited with code ' + code };
  write([{ file, name: '', wholeFile: true, ...(code === 0 ? { status: 'passed' } : failure) }]);
}

exports.listen = (claim) => {
  if (process.execArgv.includes('--test')) claim();
  else {
    const file = process.argv[1];
    process.on('uncaughtExceptionMonitor', (error) => (seen.crash = error instanceof Error ? error.message : undefined));
    process.on('exit', (code) => onExit(Number(process.exitCode ?? code), file));
  }
  const base = Object.getPrototypeOf(Readable.prototype);
  function emit(type, data) {
    if (typeof type === 'string' && type.startsWith('test:') && this.constructor.name === 'TestsStream') {
      try {
        if (!runs.has(this)) {
          runs.set(this, { open: [], stderr: new Map() });
          seen.events = true;
          claim();
          write([]);
        }
        if (type === 'test:plan' && data.nesting === 0) seen.summarised = true;
        onEvent(runs.get(this), type, data);
      } catch {}
    }
    return base.emit.apply(this, arguments);
  }
  Object.defineProperty(Readable.prototype, 'emit', { value: emit, writable: true, configurable: true });
};
`;
