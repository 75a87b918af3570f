import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { expect } from 'vitest';
import { Machine } from '../../src/system/machine/machine.ts';
import { findTools } from '../../src/system/machine/tools.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { chooseSandbox } from '../../src/system/sandbox/choose.ts';
import { folderWith } from '../support/files.ts';

/** A machine in a new folder. It fails the test when bubblewrap was wanted and doesn't work. */
export async function machineWith({ isolation = 'auto', env = {}, hidden = [], secluded = [] } = {}) {
  const { sandbox, problem } = await chooseSandbox(isolation, { hidden, private: secluded });
  expect(problem).toBeUndefined();
  return new Machine({ sandbox, tools: findTools(), env }, folderWith({ 'src/shop/a.txt': 'a\n' }), 'shop');
}

/** Takes the arguments of macOS's `sandbox-exec`, and confines nothing. It gives the command its profile to look at. */
export const LAX_SANDBOX_EXEC =
  '#!/bin/sh\nexport PROFILE="$2"; until test "$1" = --; do shift; done; shift; exec "$@"';

export async function outputOf(machine, script, options) {
  return (await machine.shell(script, options)).stdout.toString();
}

/** Bundles `source`, in which `src/...` names our modules, so that plain Node can run it as another process. */
export async function programFrom(source) {
  const folder = folderWith({
    'package.json': '{"type": "module"}',
    'entry.js': source.replaceAll("from 'src/", `from '${packageRoot()}/src/`),
  });
  for (const name of ['node_modules', 'programs']) symlinkSync(join(packageRoot(), name), join(folder, name));
  const file = join(folder, 'program.js');
  await build({
    input: join(folder, 'entry.js'),
    platform: 'node',
    external: ['libsql'],
    output: { file, codeSplitting: false },
  });
  return file;
}

let sleepers = 0;

/** A `sleep` that can be told from every other on this machine, in any process namespace. */
export function sleeper() {
  const seconds = `120.${process.pid}0${++sleepers}`;
  const commandLine = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  return {
    command: `sleep ${seconds}`,
    pids: () => readdirSync('/proc').filter((pid) => commandLine(pid) === `sleep\0${seconds}\0`),
  };
}

/** Polls patiently: a busy machine must not fail a test. */
export function eventually(read) {
  return expect.poll(read, { timeout: 30_000, interval: 20 });
}
