import { readRegular, statOf } from '../../../system/files.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import type { Session, SessionResult } from '../../../system/machine/session.ts';
import { which } from '../../../system/process.ts';
import type { PartEnding } from '../../record/events.ts';
import { definedBy } from './fill/fill.ts';
import { probeRisks } from './probe.ts';
import { restrict } from './restricted.ts';

export interface Ran {
  exitCode: number | undefined;
  output: string;
  hung: boolean;
  cdFailed: boolean;
  /** The shell ended early, by `exit` or `set -e`. */
  exited: boolean;
  /** The script, and how each of its risky parts ended, where it is more than one command. */
  parts?: { script: string; endings: PartEnding[] } | undefined;
}

export interface RunSettings {
  timeoutMs: number;
  /** An exit trap runs, and `set -e` ends, with the block's last command. */
  endsBlock: boolean;
  /** The skill's own programs. */
  bundled?: readonly string[];
}

/** What earlier commands left in the shell. It is a value, so that a conditional command can be undone. */
export interface ShellState {
  saved: string;
  /** The exit trap and the options, which last only to the end of their block. */
  pending: string;
  names: ReadonlySet<string>;
}

export interface Shell {
  state: ShellState;
  /** Why the script can't be run here, if it can't. */
  refusal(script: string): string | undefined;
  /** Whether a program would start in the workspace, with the machine's own variables and no function in its place. */
  isAsNew(): boolean;
  run(script: string, settings: RunSettings): Promise<Ran>;
}

const KEEP_BYTES = 16_384;
const MAX_STATE_BYTES = 2 * 1024 * 1024;
const NEW_STATE: ShellState = { saved: '', pending: '', names: new Set() };

/** One call of git, with nothing in it that could read or change the shell's state. */
const PLAIN_GIT = /^git [^;&|$`()<>{}~*?[\\\n]*$/;

export function bashShell(machine: Machine, session: Session): Shell {
  const installed = which('bash', machine.host.tools.path) !== undefined;
  let runs = 0;
  return {
    state: NEW_STATE,
    refusal: () => bashRefusal(installed),
    isAsNew() {
      const { saved } = this.state;
      const inWorkspace = saved.startsWith(`builtin cd ${machine.seen(machine.workspace)} `);
      const steered = /^declare -\w*x|^alias |^(?!cd |pushd )\S+ \(\)/m.test(saved);
      return saved === '' || (inWorkspace && !steered);
    },
    async run(script, { timeoutMs, endsBlock, bundled }) {
      const before = this.state;
      const file = machine.path('run', `shell.${++runs}`);
      const probed = bundled && probeRisks(script, bundled);
      if (!probed && PLAIN_GIT.test(script) && !before.pending && this.isAsNew()) {
        // With no state to restore or save, git can take the subshell's place.
        const fields = [machine.seen(file), '', `exec ${script}`, '', ''];
        const result = await session.run(machine, fields, timeoutMs, KEEP_BYTES);
        const exited = !result.timedOut && (!result.survived || statOf(`${file}.gone`) !== undefined);
        return { ...outcome(result), cdFailed: false, exited };
      }
      const names = new Set([...before.names, ...definedBy(script)]);
      const request = [
        machine.seen(file),
        before.saved + before.pending,
        probed?.script ?? script,
        [...names].join(' '),
      ];
      const result = await session.run(machine, [...request, endsBlock ? 'last' : ''], timeoutMs, KEEP_BYTES);
      // A command that outlives its shell may have written half of the file.
      const [saved, left] = (result.survived && readRegular(file, MAX_STATE_BYTES)?.toString().split('\0')) || [];
      // A shell that exited has run its trap. One that was killed has not.
      const pending = left ?? (result.timedOut ? before.pending : '');
      this.state = saved === undefined ? { ...before, pending } : { saved, pending, names };
      const exited = saved === undefined && !result.timedOut;
      const endings = probed?.readEndings(readRegular(`${file}.parts`, MAX_STATE_BYTES)?.toString() ?? '');
      const parts = endings && { script, endings };
      return { ...outcome(result), cdFailed: statOf(`${file}.lost`) !== undefined, exited, parts };
    },
  };
}

/** For a machine with no sandbox: only git, from an allow-list, and no shell. */
export function gitOnlyShell(machine: Machine, signal: AbortSignal): Shell {
  return {
    state: NEW_STATE,
    refusal: gitOnlyRefusal,
    isAsNew: () => true,
    async run(script, { timeoutMs }) {
      const restricted = restrict(script);
      const ran: Ran = { exitCode: 0, output: '', hung: false, cdFailed: false, exited: false };
      for (const { argv, after } of 'steps' in restricted ? restricted.steps : []) {
        if (ran.hung || after === (ran.exitCode === 0 ? 'failure' : 'success')) continue;
        const env = { GIT_ALLOW_PROTOCOL: 'file', GIT_CONFIG_NOSYSTEM: '1' };
        const result = outcome(
          await machine.run('git', argv, { env, timeoutMs, signal, mergeOutput: true, keepBytes: KEEP_BYTES }),
        );
        Object.assign(ran, result, { output: ran.output + result.output });
      }
      return ran;
    },
  };
}

export function bashRefusal(installed: boolean): string | undefined {
  return installed ? undefined : 'bash is not installed';
}

export function gitOnlyRefusal(script: string): string | undefined {
  const restricted = restrict(script);
  return 'notRunnable' in restricted ? restricted.notRunnable : undefined;
}

function outcome({
  exitCode,
  stdout,
  timedOut,
}: Omit<SessionResult, 'survived'>): Pick<Ran, 'exitCode' | 'output' | 'hung'> {
  return { exitCode: exitCode ?? undefined, output: stdout.toString(), hung: timedOut };
}
