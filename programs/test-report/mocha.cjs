// Listens to the events of Mocha's runner. Mocha takes one reporter only, and that is the project's to choose.
'use strict';
const { EventEmitter } = require('node:events');
const { resolve } = require('node:path');
const { traceOf, write } = require('./writer.cjs');

const cwd = process.cwd();
/** The firewall's locked test. Mocha adds the files in its configuration to those that it is given. */
const only = process.env.TEST_REPORT_ONLY;
const seen = { runner: undefined, ended: false, delegated: false };

function prepareSuite(suite) {
  // Stopping at the first failure would hide the tests after it.
  suite.bail(false);
  for (const inner of suite.suites) prepareSuite(inner);
}

function startRun({ suite }) {
  write([]);
  prepareSuite(suite);
  if (!only) return;
  for (const key of ['suites', 'tests']) suite[key] = suite[key].filter(({ file }) => file === only);
}

/** Mocha has had `titlePath` only since version 4. */
const titlesOf = ({ root, parent, title }) => [...(parent ? titlesOf(parent) : []), ...(root ? [] : [title])];

function writeResult(test, status, error) {
  const entry = { file: test.file && resolve(cwd, test.file), name: titlesOf(test).join(' > '), status };
  if (status !== 'failed') return write([entry]);
  const message = String(error?.message ?? error);
  // A hook that fails keeps its tests from running.
  if (test.type === 'hook') return write([{ ...entry, file: entry.file ?? '.', wholeFile: true, message }]);
  const assertion = error?.code === 'ERR_ASSERTION' || /^Assertion/.test(error?.name);
  const trace = traceOf(error);
  // Mocha has taken the working folder off the stack's paths.
  const stack = trace.stack?.replace(/\((?!\/|file:|node:)(.+:\d+:\d+)\)$/gm, (_, place) => `(${cwd}/${place})`);
  write([{ ...entry, message, assertion, ...trace, stack }]);
}

function onEvent(source, claim, type, subject, error) {
  // Given Node's own flags, Mocha starts itself again.
  if (type === 'spawn' && source.spawnargs?.some((word) => /mocha\/(lib\/cli|bin)\b/.test(word))) seen.delegated = true;
  if (type === 'start' && !seen.runner && source.suite?.root) {
    seen.runner = source;
    claim();
    startRun(source);
  }
  if (source !== seen.runner) return;
  if (type === 'end') seen.ended = true;
  const status = { pass: 'passed', fail: 'failed', pending: 'skipped' }[type];
  if (status) writeResult(subject, status, error);
}

exports.listen = (claim) => {
  const { emit } = EventEmitter.prototype;
  EventEmitter.prototype.emit = function (...args) {
    try {
      if (typeof args[0] === 'string') onEvent(this, claim, ...args);
    } catch {}
    return emit.apply(this, args);
  };
  process.on('exit', (code) => {
    const failed = Number(process.exitCode ?? code) !== 0;
    if (seen.ended || seen.delegated || !(seen.runner || failed)) return;
    // One file that can't load stops them all.
    write([{ file: '.', name: '', wholeFile: true, status: failed ? 'failed' : 'passed' }]);
  });
};
