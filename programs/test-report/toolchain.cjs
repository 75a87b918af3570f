// Runs `go test` or `cargo test` so that it names every test, and keeps what it prints for src/runners to read.
'use strict';
const { spawn, spawnSync } = require('node:child_process');
const { openSync, writeSync } = require('node:fs');
const { createInterface } = require('node:readline');

const [program, ...given] = process.argv.slice(2);
process.env.TEST_REPORT_CLAIMED = '1';

function parseEvent(line) {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

function planGo() {
  const at = given.findIndex((word, index) => !word.startsWith('-') && given[index - 1] !== '-C');
  if (given[at] !== 'test' || given.some((word) => /^--?(c|n|h|help|list(=.*)?)$/.test(word))) return undefined;
  const rest = given.slice(at + 1).filter((word) => !/^--?failfast(=|$)/.test(word));
  // -C has to be the first flag.
  const moved = rest.splice(0, rest[0] === '-C' ? 2 : Number(/^-C=/.test(rest[0])));
  const wantsJson = /(^| )--?json\b/.test([process.env.GOFLAGS, ...rest].join(' '));
  const packages = new Set();
  return {
    // The cache is in a home that the agent could write to.
    args: [...given.slice(0, at + 1), ...moved, '-json', '-count=1', ...rest],
    keepsStderrApart: true,
    show(line) {
      const event = parseEvent(line);
      const name = event?.Package ?? /^FAIL\t(\S+) \[/.exec(line)?.[1];
      if (name) packages.add(name);
      return wantsJson || !event?.Action ? `${line}\n` : (event.Output ?? '');
    },
    listFolders() {
      const tags = rest.flatMap((word, n) => (/^--?(tags|mod)(=|$)/.test(word) ? takeFlag(rest, n) : []));
      const files = rest.filter((word) => word.endsWith('.go'));
      const named = [...packages].filter((name) => name !== 'command-line-arguments');
      const list = ['list', ...moved, '-e', ...tags, '-f', 'folder\t{{.ImportPath}}\t{{.Dir}}'];
      const args = [...given.slice(0, at), ...list, ...(named.length > 0 ? named : files)];
      return spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 26 }).stdout ?? '';
    },
  };
}

const takeFlag = (words, at) => words.slice(at, at + (words[at].includes('=') ? 1 : 2));

function planCargo() {
  const at = given.findIndex((word, n) => !/^[-+]/.test(word) && !/^(--color|--config|-C|-Z)$/.test(given[n - 1]));
  if (!/^t(est)?$/.test(given[at]) || given.some((word) => /^(-h|--(help|list|no-run))$/.test(word))) return undefined;
  // These would hide the tests' names, or mix their output with their results.
  const isDropped = (word) => /^(-q|--quiet|--no-?capture|--no-fail-fast|--(message-)?format(=.*)?)$/.test(word);
  const keep = (words) => words.filter((word, n) => !isDropped(word) && !/^--(message-)?format$/.test(words[n - 1]));
  const wantsJson = /--message-format[ =]json/.test(given.join(' '));
  const added = ['--no-fail-fast', '--message-format=json-render-diagnostics'];
  delete process.env.RUST_TEST_NOCAPTURE;
  process.env.CARGO_TERM_QUIET = 'false';
  return {
    args: [...keep(given.slice(0, at + 1)), ...added, ...keep(given.slice(at + 1))],
    show: (line) => (parseEvent(line)?.reason && !wantsJson ? '' : `${line}\n`),
  };
}

function record({ args, keepsStderrApart, show, listFolders }) {
  const log = openSync(`${__dirname}/../${Date.now()}-${process.pid}.${program}.log`, 'a');
  // Cargo names a test binary on one stream and its tests on the other, so only one pipe keeps their order.
  const script = keepsStderrApart ? 'exec "$@"' : 'exec "$@" 2>&1';
  const child = spawn('/bin/sh', ['-c', script, 'sh', program, ...args], { stdio: ['inherit', 'pipe', 'pipe'] });
  for (const name of ['stdout', 'stderr']) {
    // The reader may be gone, as after `| head`.
    process[name].on('error', () => {});
    createInterface({ input: child[name] }).on('line', (line) => {
      writeSync(log, `${line}\n`);
      process[name].write(show(line));
    });
  }
  child.on('exit', (code) => {
    process.exitCode = code ?? 1;
    // A server that a test left running may hold the pipes open.
    setTimeout(() => [child.stdout, child.stderr].map((stream) => stream.destroy()), 5000).unref();
  });
  child.on('close', () => writeSync(log, listFolders?.() ?? 'end of log\n'));
}

const plan = program === 'go' ? planGo() : planCargo();
if (plan) record(plan);
else process.exitCode = spawnSync(program, given, { stdio: 'inherit' }).status ?? 1;
