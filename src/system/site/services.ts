import { join } from 'node:path';
import { putFile, statOf } from '../files.ts';
import type { Env, RunResult } from '../process.ts';
import { quote, quoteAll } from '../shell.ts';

export interface Service {
  name: string;
  /** One program and its arguments, as a line of shell. */
  run: string;
}

/**
 * The command comes in a variable, so that no pattern meant for a service matches this shell. A service counts as
 * stopped when a signal or its own shutdown ends it, not when it can't start.
 */
const session = (folder: string, services: readonly Service[]): string => `#!/bin/sh
command=$_RUN run=${quote(folder)}/$_RUN_ID
unset _RUN _RUN_ID
start() {
  test -e ${quote(folder)}/$1.ended && return
  : >"$run.$1.pid"
  (
    /bin/sh -c "exec $2" &
    echo $! >"$run.$1.pid"
    wait $!
    case $? in 0 | 129 | 1[3-9]?) : >${quote(folder)}/$1.ended ;; esac
    rm "$run.$1.pid"
  ) >/dev/null 2>&1 &
}
resting() {
  read -r pid <"$1" && while read -r key value _; do
    case $key$value in State:[!ST] | ShdPnd:*[!0]*) return 1 ;; ShdPnd:*) return 0 ;; esac
  done <"/proc/$pid/status" && return 1
}
settle() {
  for file in "$run".*.pid; do
    tries=0
    while test -e "$file" && ! resting "$file" && test $((tries += 1)) -lt 300; do sleep 0.01; done
  done 2>/dev/null
}
${services.map(({ run }, index) => `start ${index} ${quote(run)}`).join('\n')}
settle
(eval "exec $command")
status=$?
settle
: >"$run.done"
exit $status
`;

/**
 * Processes that run beside whatever runs in a site. Each sandbox has its own process namespace, so they are started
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
    const running = `ls ${quote(seen(folder))} | grep -c '\\.pid$'`;
    this.proof = `sleep 0.05; test "$(${running})" = ${services.length} || { echo a service did not stay up; exit 1; }`;
  }

  async around(words: readonly string[], run: (program: string, env: Env) => Promise<RunResult>): Promise<RunResult> {
    const id = `session${++this.runs}`;
    const result = await run(this.program, { _RUN: quoteAll(words), _RUN_ID: id });
    // Whatever killed the session, short of our own time limit, took every service with it.
    if (!result.timedOut && !statOf(join(this.folder, `${id}.done`)))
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
