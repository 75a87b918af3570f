import { putFile, readRegular } from '../../../system/files.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { type RunResult, which } from '../../../system/process.ts';
import { definedBy } from './fill/fill.ts';
import { restrict } from './restricted.ts';

export interface Ran {
  exitCode: number | undefined;
  output: string;
  hung: boolean;
  cdFailed: boolean;
  /** The shell ended early, by `exit` or `set -e`. */
  exited: boolean;
}

export interface RunSettings {
  timeoutMs: number;
  signal: AbortSignal;
  /** An exit trap runs, and `set -e` ends, with the block's last command. */
  endsBlock: boolean;
}

/** What earlier commands left in the shell. It is a value, so that a detour can be undone. */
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
  run(script: string, settings: RunSettings): Promise<Ran>;
}

const KEEP_BYTES = 16_384;

/** Each command gets a shell of its own, so that one that hangs can be ended. This carries the state across. */
const WRAPPER = String.raw`__file=$1 __command=$2 __names=$3 __last=$4
set --
# An empty name is one that could not be worked out, though bash takes it for "stay here".
cd() { { test "$#:$*" != 1: && builtin cd "$@"; } || { : >"$__file.lost"; return 1; }; }
pushd() { builtin pushd "$@" || { : >"$__file.lost"; return 1; }; }
. "$__file" 2>/dev/null
__status=2
# The status is taken inside, since a failed "a && b" must not end a shell that has set -e.
eval "$__command"$'\n\n__status=$?'
__flags=$-
set +eu
{
  printf 'builtin cd %q || builtin cd "$TMPDIR"\nOLDPWD=%q\n' "$PWD" "$OLDPWD"
  test -z "$__names" || declare -p $__names
  declare -f
} >"$__file.next" 2>/dev/null
if test -z "$__last"; then
  trap -p EXIT
  trap - EXIT
  case $__flags in *e*) echo 'set -e' ;; esac
  if [[ -o pipefail ]]; then echo 'set -o pipefail'; fi
fi >"$__file.pending"
exit $__status`;

export function bashShell(machine: Machine): Shell {
  const [folder, name] = [machine.path('run'), 'shell'];
  const read = (suffix: string): string | undefined =>
    readRegular(`${folder}/${name}${suffix}`, 1024 * 1024)?.toString();
  const bash = which('bash', machine.host.tools.path);
  return {
    state: { saved: '', pending: '', names: new Set() },
    refusal: () => bashRefusal(bash !== undefined),
    async run(script, { timeoutMs, signal, endsBlock }) {
      const names = new Set([...this.state.names, ...definedBy(script)]);
      putFile(folder, name, this.state.saved + this.state.pending);
      for (const suffix of ['.next', '.pending', '.lost']) putFile(folder, name + suffix, null);
      const args = [machine.seen(`${folder}/${name}`), script, [...names].join(' '), endsBlock ? 'last' : ''];
      const options = { timeoutMs, signal, mergeOutput: true, keepBytes: KEEP_BYTES };
      const result = await machine.run(bash ?? 'bash', ['-c', WRAPPER, 'bash', ...args], options);
      const saved = read('.next');
      // A shell that exited has run its trap. One that was killed has not.
      const pending = read('.pending') ?? (result.timedOut ? this.state.pending : '');
      this.state = saved === undefined ? { ...this.state, pending } : { saved, pending, names };
      return {
        ...outcome(result),
        cdFailed: read('.lost') !== undefined,
        exited: saved === undefined && !result.timedOut,
      };
    },
  };
}

/** For a machine with no sandbox: only git, from an allow-list, and no shell. */
export function gitOnlyShell(machine: Machine): Shell {
  return {
    state: { saved: '', pending: '', names: new Set() },
    refusal: gitOnlyRefusal,
    async run(script, { timeoutMs, signal }) {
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

function outcome({ exitCode, stdout, timedOut }: RunResult): Pick<Ran, 'exitCode' | 'output' | 'hung'> {
  return { exitCode: exitCode ?? undefined, output: stdout.toString(), hung: timedOut };
}
