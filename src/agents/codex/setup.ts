import type { Machine, MachineRunOptions } from '../../system/machine/machine.ts';
import { bypassProxy } from '../scripted/proxy.ts';
import { KEY_VARIABLE } from './config.ts';
import { type Endpoint, urlsOf } from './endpoint.ts';
import type { CodexHome } from './home.ts';
import type { Install, Launcher } from './install.ts';
import { NO_REFRESH } from './stored-login.ts';

/** What one run of Codex is made from. */
export interface Setup {
  install: Install;
  model: string | undefined;
  endpoint: Endpoint;
  home: CodexHome;
}

export interface Command {
  program: string;
  args: readonly string[];
  options: MachineRunOptions;
}

export interface Turn {
  /** The text of `config.toml`. */
  config: string;
  prompt: string;
  /** The JSON Schema of the last message, unless that is free text. */
  schema: object | undefined;
}

const EXEC = ['exec', '--json', '--skip-git-repo-check', '--dangerously-bypass-hook-trust'];

/** Each command leads its own process group. Without a sandbox only Codex can end those, so it is asked to. */
const GRACE_MS = 3000;

/** Starts Codex's home afresh, and gives the `codex exec` that takes one turn from there. */
export function prepareExec(
  machine: Machine,
  { model, endpoint, home }: Setup,
  launcher: Launcher,
  turn: Turn,
): Command {
  const { baseUrl, key, loginFile } = endpoint;
  const unconfined = machine.host.sandbox.name === 'none';
  const env = {
    ...home.create(turn.config),
    ...(loginFile && NO_REFRESH),
    ...(key && { [KEY_VARIABLE]: key }),
    ...(unconfined && baseUrl && bypassProxy(baseUrl)),
  };
  const format = turn.schema ? ['--output-schema', home.addSchema(turn.schema)] : [];
  return {
    program: launcher.program,
    args: [...EXEC, ...(model ? [`--model=${model}`] : []), ...format, '-'],
    options: {
      env,
      stdin: turn.prompt,
      expose: launcher.expose,
      mounts: launcher.mounts,
      network: { endpoints: urlsOf(endpoint) },
      graceMs: unconfined ? GRACE_MS : undefined,
      keepBytes: 32 * 1024,
    },
  };
}
