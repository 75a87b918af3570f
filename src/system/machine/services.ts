import { join } from 'node:path';
import { putFile, statOf } from '../files.ts';
import type { Env, RunResult } from '../process.ts';
import { quote, quoteAll } from '../shell.ts';

export interface Service {
  name: string;
  /** One program and its arguments, as a line of shell. */
  run: string;
}

const KILLED = 128 + 9;

/**
 * With a service's number, this starts it and waits for its end. Without, it starts them all around a command.
 *
 * - Commands are kept out of its arguments, so that no pattern meant for a service matches this shell.
 * - A service counts as stopped when a signal or its own shutdown ends it, not when it can't start.
 * - Each has a process group of its own, which neither `kill 0` nor our time limit signals. `&` would make it ignore
 *   SIGINT, so that is only for a machine whose `setsid` can't fork.
 * - It calls no program that is watched, such as `rm`, which would look like the agent's step.
 */
const session = (folder: string, services: readonly Service[]): string => `#!/bin/sh
command=$_RUN folder=${quote(folder)}
run=$folder/$_RUN_ID
unset _RUN
trap : HUP INT TERM
if test $# = 1; then
  unset _RUN_ID
  case $1 in
${services.map(({ run }, index) => `    ${index}) command=${quote(run)} ;;`).join('\n')}
  esac
  /bin/sh -c 'echo $$ >"$0"; eval "exec $1"' "$run.$1.pid" "$command"
  case $? in 0 | 129 | 1[3-9]?) test -e "$run.up" && : >"$folder/$1.ended" ;; esac
  : >"$run.$1.gone"
  exit
fi
resting() {
  read -r pid <"$1" && while read -r key value _; do
    case $key$value in State:[!ST] | ShdPnd:*[!0]*) return 1 ;; ShdPnd:*) return 0 ;; esac
  done <"/proc/$pid/status" && return 1
}
settle() {
  for n in $started; do
    tries=0
    until test -e "$run.$n.gone" || resting "$run.$n.pid" || test $((tries += 1)) = 600; do sleep 0.005; done
  done 2>/dev/null
}
started=
for n in ${services.map((_, index) => index).join(' ')}; do
  test -e "$folder/$n.ended" && continue
  started="$started $n"
  setsid -f "$0" $n || { "$0" $n & }
done </dev/null >/dev/null 2>&1
unset _RUN_ID
settle
: >"$run.up"
(eval "exec $command")
status=$?
settle
# A service may have been killed together with the shell that waited for it.
for n in $started; do
  test -e "$run.$n.gone" || { read -r pid <"$run.$n.pid" && ! kill -0 "$pid" && : >"$folder/$n.ended"; }
done 2>/dev/null
: >"$run.done"
exit $status
`;

/**
 * Processes that run beside whatever runs in a machine. Each sandbox has its own process namespace, so they are started
 * in each, apart from those that an earlier one stopped.
 */
export class Services {
  /** Shell that succeeds when every service is running. */
  readonly proof: string;
  private readonly services: readonly Service[];
  private readonly folder: string;
  private readonly program: string;
  private runs = 0;

  constructor(folder: string, programs: string, seen: (path: string) => string, services: readonly Service[]) {
    this.services = services;
    this.folder = folder;
    this.program = seen(join(programs, 'libexec', 'session'));
    putFile(programs, 'libexec/session', session(seen(folder), services), true);
    const gone = `ls ${quote(seen(folder))} | grep -q '\\.gone$'`;
    this.proof = `sleep 0.05; if ${gone}; then echo a service did not stay up; exit 1; fi`;
  }

  async around(words: readonly string[], run: (program: string, env: Env) => Promise<RunResult>): Promise<RunResult> {
    const id = `session${++this.runs}`;
    const result = await run(this.program, { _RUN: quoteAll(words), _RUN_ID: id });
    // Only a SIGKILL from inside, such as `kill -9 -1`, ends the session this way, and it takes every service too.
    if (result.exitCode === KILLED && !result.timedOut && !statOf(join(this.folder, `${id}.done`)))
      this.stopped = this.services.map(({ name }) => name);
    return result;
  }

  get stopped(): string[] {
    return this.services.flatMap(({ name }, index) => (statOf(join(this.folder, `${index}.ended`)) ? name : []));
  }

  set stopped(names: readonly string[]) {
    for (const [index, { name }] of this.services.entries()) {
      putFile(this.folder, `${index}.ended`, names.includes(name) ? '' : null);
    }
  }
}
