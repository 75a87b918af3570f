import { basename, delimiter, dirname } from 'node:path';
import { putFile } from '../../../system/files.ts';
import type { Channel } from '../../../system/machine/channel.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { which } from '../../../system/process.ts';
import { readProgram, shellProgram } from '../../../system/programs.ts';
import type { PlayStarted } from '../../record/events.ts';
import type { Template } from '../scenario/template.ts';
import { testParts } from './test-command.ts';
import { testCommands } from './testing.ts';

/** Runners that an agent may call whatever the test command says. */
const ALWAYS_SHIMMED = ['pytest', 'python', 'python3', 'npx'];

/** Those that it may call in a project with this file. */
const SHIMMED_WITH = { go: 'go.mod', cargo: 'Cargo.toml' };

/** Makes test runs in a machine report themselves where they execute. Says how far that can be trusted. */
export function watchTests(machine: Machine, channel: Channel, template: Template): PlayStarted['observation'] {
  // Node finds this module above the workspace. It is preloaded into every Node process, and the built-in scenarios'
  // tests also import it, so they report however they are started. Both hooks find `notify` from where they lie.
  const hooks = machine.path('node_modules', 'dev-hooks');
  putFile(hooks, 'package.json', '{ "name": "dev-hooks", "main": "index.js" }\n');
  putFile(hooks, 'index.js', readProgram('dev-hooks/index.cjs'));
  machine.env.NODE_OPTIONS =
    `${machine.host.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(machine.seen(hooks))}`.trim();
  if (template.scenario.reportsRuns) {
    // Python tests look for this folder above themselves. The variable serves a copy of the project made elsewhere.
    const python = machine.path('opt', 'python');
    putFile(python, 'dev_hooks.py', readProgram('dev-hooks/dev_hooks.py'));
    machine.env.PYTHONPATH = [machine.host.env.PYTHONPATH, machine.seen(python)].filter(Boolean).join(delimiter);
    return 'runner';
  }
  const [own = [], ...nested] = testCommands(template).map(testParts);
  const programs = [...own, ...nested.flat()].map(([program = '']) => program);
  const names = new Set(Array.from(template.files.keys(), (path) => basename(path)));
  const toolchains = Object.entries(SHIMMED_WITH).flatMap(([program, file]) => (names.has(file) ? program : []));
  const shimmed = [...new Set([...programs, ...ALWAYS_SHIMMED, ...toolchains])].filter((program) =>
    addShim(machine, channel, program),
  );
  return own.some(([program = '']) => shimmed.includes(program)) ? 'shims' : 'none';
}

function addShim(machine: Machine, channel: Channel, program: string): boolean {
  const { path } = machine.host.tools;
  const real = /^\w[\w.+-]*$/.test(program) && which(program, path);
  if (!real) return false;
  const beyond = path.split(delimiter).filter((folder) => folder !== dirname(real));
  const next = which(program, beyond.join(delimiter)) ?? real;
  const variables = { _program: program, _real: real, _next: next, _notify: channel.command('exec-in') };
  machine.addShim(program, shellProgram('report-exec.sh', variables));
  return true;
}
