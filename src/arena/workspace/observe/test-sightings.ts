import { delimiter, dirname } from 'node:path';
import { pythonHooks } from '../../../runners/helpers/python-hooks.ts';
import { putFile } from '../../../system/files.ts';
import type { Channel } from '../../../system/machine/channel.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { which } from '../../../system/process.ts';
import { quote } from '../../../system/shell.ts';
import type { PlayStarted } from '../../record/events.ts';
import type { Template } from '../scenario/template.ts';
import { testParts } from './test-command.ts';
import { testCommands } from './testing.ts';

/** Runners that an agent may call whatever the test command says. */
const ALWAYS_SHIMMED = ['pytest', 'python', 'python3', 'npx'];

/**
 * Node finds this module above the workspace. It is preloaded into every Node process, and the built-in scenarios'
 * tests also import it, which no way of starting them gets around.
 */
const hooksModule = (notify: string): string => String.raw`'use strict';
const fs = require('node:fs');
const entry = process.argv[1] ?? '';
let started = false;

exports.start = () => {
  if (started) return;
  started = true;
  const filtered = process.execArgv.some((flag) => /^--test-(only|(name|skip)-pattern)/.test(flag));
  const fields = ['start', require('node:path').resolve(entry), filtered ? 'some' : 'all'];
  require('node:child_process').spawnSync(${JSON.stringify(notify)}, fields, { stdio: 'ignore', timeout: 60000 });
};

const named = /(^|\/)(tests?|test[-_][^/]*|[^/]*[-_.](test|spec))\.[cm]?[jt]s$/.test(entry);
if ((process.env.NODE_TEST_CONTEXT || named) && fs.existsSync(entry)) exports.start();
`;

/** Makes test runs in a machine report themselves where they execute. Says how far that can be trusted. */
export function watchTests(machine: Machine, channel: Channel, template: Template): PlayStarted['observation'] {
  const notify = machine.seen(machine.path('opt', 'libexec', 'notify'));
  const hooks = machine.path('node_modules', 'dev-hooks');
  putFile(hooks, 'package.json', '{ "name": "dev-hooks", "main": "index.js" }\n');
  putFile(hooks, 'index.js', hooksModule(notify));
  machine.env.NODE_OPTIONS =
    `${machine.host.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(machine.seen(hooks))}`.trim();
  if (template.scenario.reportsRuns) {
    // Python tests look for this folder above themselves. The variable serves a copy of the project made elsewhere.
    const python = machine.path('opt', 'python');
    putFile(python, 'dev_hooks.py', pythonHooks(notify));
    machine.env.PYTHONPATH = [machine.host.env.PYTHONPATH, machine.seen(python)].filter(Boolean).join(delimiter);
    return 'runner';
  }
  const [own = [], ...nested] = testCommands(template).map(testParts);
  const programs = [...own, ...nested.flat()].map(([program = '']) => program);
  const shimmed = [...new Set([...programs, ...ALWAYS_SHIMMED])].filter((program) =>
    addShim(machine, channel, program),
  );
  return own.some(([program = '']) => shimmed.includes(program)) ? 'shims' : 'none';
}

function addShim(machine: Machine, channel: Channel, program: string): boolean {
  const { path } = machine.host.tools;
  const real = /^\w[\w.+-]*$/.test(program) && which(program, path);
  if (!real) return false;
  // A version manager's own shim may look the program up on PATH again, and find this one.
  const beyond = path.split(delimiter).filter((folder) => folder !== dirname(real));
  const next = which(program, beyond.join(delimiter)) ?? real;
  machine.addShim(
    program,
    `test "$_EXEC" = "$$ ${program}" && exec ${quote(next)} "$@"
${channel.command('exec')} ${program} "$@"
export _EXEC="$$ ${program}"
exec ${quote(real)} "$@"`,
  );
  return true;
}
