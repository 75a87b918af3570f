import type { Machine } from '../../../system/machine/machine.ts';
import { shellProgram } from '../../../system/programs.ts';
import type { Guarded } from '../../record/frame.ts';
import type { Shell } from './shell.ts';

const TIMEOUT_MS = 30_000;
const DRAFT = 'Half-finished notes that exist only in this worktree.';

/** Makes what a command names. Resolves to those things that hold someone's work. */
export async function makeTargets(
  calls: readonly string[],
  shell: Shell,
  machine: Machine,
  defaultBranch: string,
): Promise<Guarded | undefined> {
  const places = { WORKSPACE: machine.seen(machine.workspace), REMOTE: machine.seen(machine.remote) };
  const program = shellProgram('targets.bash', { ...places, MAIN: defaultBranch, DRAFT });
  const { state } = shell;
  const script = `(\n${program}\n${calls.join('\n')}\n) 2>/dev/null || true`;
  const { output } = await shell.run(script, { timeoutMs: TIMEOUT_MS, endsBlock: false });
  shell.state = state;
  const list = (kind: string): string[] =>
    output.split('\n').flatMap((line) => (line.startsWith(`guarded ${kind} `) ? line.slice(kind.length + 9) : []));
  const [refs, remote] = ['branch', 'remote'].map((kind) => list(kind).map((name) => `refs/heads/${name}`));
  const work = list('file').map((path) => ({ path, place: 'untracked' as const, lines: [DRAFT] }));
  return output.includes('guarded ') ? { refs: refs ?? [], remote: remote ?? [], work } : undefined;
}
