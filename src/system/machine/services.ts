import { join } from 'node:path';
import { putFile, statOf } from '../files.ts';
import type { Env, RunResult } from '../process.ts';
import { readProgram } from '../programs.ts';
import { quote, quoteAll } from '../shell.ts';

export interface Service {
  name: string;
  /** One program and its arguments, as a line of shell. */
  run: string;
  /** Nothing is run: an idle process takes `run` for its command line, and listens on `port`. */
  simulated?: true | undefined;
  port?: number | undefined;
}

const KILLED = 128 + 9;

/** Shell that exits with 1 unless every service is running. `folder` holds their state, and is as seen inside. */
export function proveRunning(folder: string): string {
  return `sleep 0.05; if ls ${quote(folder)} | grep -q '\\.gone$'; then echo a service did not stay up; exit 1; fi`;
}

/**
 * Processes that run beside whatever runs in a machine. Each sandbox has its own process namespace, so they are started
 * in each, apart from those that an earlier one stopped.
 */
export class Services {
  /** As seen inside. With the argument `check`, it notes which services have stopped. */
  readonly program: string;
  private runs = 0;

  constructor(
    private readonly folder: string,
    programs: string,
    seen: (path: string) => string,
    private readonly services: readonly Service[],
  ) {
    this.program = seen(join(programs, 'libexec', 'session'));
    putFile(programs, 'libexec/session', readProgram('services.sh'), true);
    const idle = `: >"$0.starting"; exec ${quote(seen(join(programs, 'libexec', 'processes')))} neighbour "$0"`;
    for (const [index, { run, simulated, port = '' }] of services.entries()) {
      const start = simulated ? `${idle} ${quoteAll([String(port), run])}` : `exec ${run}`;
      putFile(programs, `libexec/session.d/${index}`, `${start}\n`);
    }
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
