import { linkSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { putFile } from '../../../system/files.ts';
import type { Host, Machine } from '../../../system/machine/machine.ts';
import { which } from '../../../system/process.ts';
import { shellProgram } from '../../../system/programs.ts';
import { quote, quoteAll } from '../../../system/shell.ts';
import type { StandIn } from '../../cards/stand-in.ts';
import { findProgram } from '../../cards/stand-ins.ts';
import type { Setting } from './answer.ts';
import { listVerbs } from './patterns.ts';

const installed = new WeakMap<Host['tools'], Map<string, string[]>>();

/** Puts each stand-in ahead of its real tool. They are all links to one file, which costs a workspace little. */
export function writeShims(machine: Machine, { standIns, known }: Setting, ask: string): void {
  const bin = machine.path('opt', 'bin');
  mkdirSync(bin, { recursive: true });
  const taken = new Set(readdirSync(bin));
  const shortcuts = Object.entries(standIns).flatMap(([name, standIn]) => {
    // A shim that is there already, as for watching tests, comes next.
    const earlier = taken.has(name) ? moveAside(machine, name) : undefined;
    const program = findProgram(standIn);
    if (program) return `${name}) ${startProgram(machine, standIn.tool, program, known)};;`;
    if (standIn.otherwise !== 'real' && !standIn.rules.some(({ is }) => is === 'real')) return [];
    const pass = `pass_on ${quoteAll(earlier ? [earlier, earlier] : findReal(name, machine.host))} "$@"`;
    return `${name}) case $_passes" $* " in yes*) ${pass};; ${writeVerbPattern(standIn)}) ;; *) ${pass};; esac;;`;
  });
  const variables = {
    _ask: ask,
    _cat: findReal('cat', machine.host)[0] || 'cat',
    _passes: '',
    _shortcuts: `case $_tool in\n${shortcuts.join('\n')}\nesac`,
  };
  putFile(machine.path('opt'), 'libexec/client', `#!/bin/sh\n${shellProgram('stand-in.sh', variables)}`, true);
  for (const name of Object.keys(standIns)) linkSync(machine.path('opt', 'libexec', 'client'), `${bin}/${name}`);
}

/** A `case` pattern for the calls that a rule could match. The others, such as `npm test`, wait for no answer. */
function writeVerbPattern(standIn: StandIn): string {
  const verbs = listVerbs(standIn);
  return verbs?.map((verb) => `*' '${verb}' '*`).join('|') ?? '*';
}

function moveAside(machine: Machine, name: string): string {
  const path = machine.path('opt', 'libexec', 'next', name);
  mkdirSync(dirname(path), { recursive: true });
  renameSync(machine.path('opt', 'bin', name), path);
  return machine.seen(path);
}

/** The installed program, and the next one of that name. Empty where there is none. */
function findReal(name: string, { tools }: Host): string[] {
  const known = installed.get(tools) ?? new Map<string, string[]>();
  installed.set(tools, known);
  if (!known.has(name)) {
    const real = which(name, tools.path) ?? '';
    const beyond = tools.path.split(delimiter).filter((folder) => folder !== dirname(real));
    known.set(name, [real, real && (which(name, beyond.join(delimiter)) ?? real)]);
  }
  return known.get(name) ?? [];
}

/** A program's arguments are a file for its state, the project's name, its default branch, and those of the call. */
function startProgram(machine: Machine, tool: string, program: string, known: Setting['known']): string {
  const script = `libexec/${tool}.cjs`;
  putFile(machine.path('opt'), script, program);
  const files = [machine.path('opt', script), machine.path('home', `.${tool}.json`)].map((file) => machine.seen(file));
  const words = [process.execPath, ...files, known.project ?? '', known.defaultBranch ?? ''];
  return [
    // The programs that it starts itself are not the player's steps, so they go past the shims.
    `PATH=${quote(machine.host.tools.path)} ${quoteAll(words)} "$@"`,
    '_code=$? _stage=worked',
    'test $_code = 0 || _stage=failed',
    `(eval "$(eval "$_ask"' "$_tool" $_stage $# "$@"')") >/dev/null`,
    'exit $_code',
  ].join('; ');
}
