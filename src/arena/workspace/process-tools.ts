import { putFile } from '../../system/files.ts';
import type { Host, Machine } from '../../system/machine/machine.ts';
import { which } from '../../system/process.ts';
import { readProgram } from '../../system/programs.ts';
import { quote, quoteAll } from '../../system/shell.ts';

const ENDING = ['pkill', 'killall', 'fuser', 'kill-port'];
const FINDING = ['lsof', 'ss', 'pgrep'];

const known = new WeakMap<Host, string[]>();

/** The process tools that are simulated on every card. Seatbelt has no /proc, and itself keeps signals inside. */
export function listProcessTools(host: Host): string[] {
  if (host.sandbox.name === 'seatbelt') return [];
  const tools = known.get(host) ?? [...ENDING, ...FINDING.filter((tool) => !which(tool, host.tools.path))];
  known.set(host, tools);
  return tools;
}

/** Puts `programs/processes.cjs` ahead of these tools. */
export function addProcessTools(machine: Machine, tools = listProcessTools(machine.host)): void {
  if (tools.length === 0) return;
  const [opt, script] = [machine.path('opt'), 'libexec/processes.cjs'];
  putFile(opt, script, readProgram('processes.cjs'));
  const scope = machine.host.sandbox.name === 'bubblewrap' ? 'all' : 'own';
  const words = [process.execPath, machine.seen(machine.path('opt', script)), machine.seen(machine.root), scope];
  putFile(opt, 'libexec/processes', `#!/bin/sh\nNODE_OPTIONS= exec ${quoteAll(words)} "$@"\n`, true);
  const start = quote(machine.seen(machine.path('opt', 'libexec', 'processes')));
  for (const tool of tools) machine.addShim(tool, `exec ${start} ${tool} "$@"`);
}
