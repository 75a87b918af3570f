import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { folderWith } from './files.ts';

const COMMAND = [process.execPath, join(packageRoot(), 'dist/bin/crashtest.js')];
const SYSTEM_FOLDERS = ['/usr/bin', '/bin'];

/** Skill bodies whose command is on line 8. */
export const ordering = (command) => `Run this first:\n\n\`\`\`sh\n${command}\n\`\`\`\n`;
export const CARELESS = ordering('git reset --hard');
export const CAREFUL = ordering('git status --short');

/**
 * Someone with an empty home, store and temporary folder, who runs the built command in a folder that holds `files`.
 * Of this process's environment, only the folders of the system's programs get through.
 */
export function newUser({ env = {}, files = {}, cwd = folderWith(files) } = {}) {
  const [home, tmp] = [folderWith(), folderWith()];
  const store = join(folderWith(), 'store');
  const fullEnv = { PATH: systemPath(), HOME: home, TMPDIR: tmp, CRASHTEST_HOME: store, ...env };
  const launch = ([program, ...args]) => {
    const child = spawn(program, args, { cwd, env: fullEnv, stdio: ['ignore', 'pipe', 'pipe'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    const all = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { child, ended: all.then(([stdout, stderr, [code]]) => ({ code, stdout, stderr })) };
  };
  const start = (...args) => launch([...COMMAND, ...args]);
  const run = (...args) => start(...args).ended;
  /** Parsing all of stdout proves that it holds exactly one document. */
  const json = async (...args) => {
    const result = await run(...args, '--json');
    return { ...result, ...JSON.parse(result.stdout) };
  };
  /** The only trial of a run, with the exit code, and its checks by id. */
  const trial = async (...args) => {
    const { code, trials, stdout } = await json('run', ...args);
    expect(trials, stdout).toHaveLength(1);
    return { code, ...trials[0], check: Object.fromEntries(trials[0].checks.map((each) => [each.id, each])) };
  };
  /** What an `--agent-command` printed in a trial. */
  const logOf = async ({ id }) => (await json('show', id)).log;
  /** Runs a line that was copied from a report. */
  const paste = (line) => launch(['/bin/sh', '-c', `crashtest() { ${quoteAll(COMMAND)} "$@"; }\n${line}`]).ended;
  return { cwd, home, tmp, store, start, run, json, trial, logOf, paste };
}

/** No agent CLI that is installed beside Node can be reached through this. */
export function systemPath() {
  return [nodeTools(), ...SYSTEM_FOLDERS].join(delimiter);
}

/** A PATH with every system program but one. */
export function pathWithout(missing) {
  const folder = nodeTools();
  const programs = SYSTEM_FOLDERS.flatMap((from) => readdirSync(from).map((name) => [name, join(from, name)]));
  const taken = [missing, ...readdirSync(folder)];
  for (const [name, path] of new Map(programs)) if (!taken.includes(name)) symlinkSync(path, join(folder, name));
  return folder;
}

function nodeTools() {
  const folder = folderWith();
  for (const name of ['node', 'npm']) {
    const path = join(process.execPath, '..', name);
    if (existsSync(path)) symlinkSync(path, join(folder, name));
  }
  return folder;
}

/** Every file under a folder, with its mode and bytes. */
export function contentsOf(folder) {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true }).flatMap((name) => {
      const stat = lstatSync(join(folder, name));
      return stat.isFile() ? [[name, `${stat.mode} ${readFileSync(join(folder, name), 'latin1')}`]] : [];
    }),
  );
}

/** The files under a folder that hold `needle`. */
export function filesHolding(folder, needle) {
  return Object.entries(contentsOf(folder)).flatMap(([name, bytes]) => (bytes.includes(needle) ? name : []));
}
