import { resolve } from 'node:path';
import type { Host } from '../../system/machine/machine.ts';
import { findTools, pickEnv } from '../../system/machine/tools.ts';
import { chooseSandbox, type Isolation } from '../../system/sandbox/choose.ts';
import type { Secrecy } from '../../system/sandbox/sandbox.ts';
import { cardsFolder } from '../cards/built-in.ts';
import { scenariosFolder } from '../cards/scenario.ts';

export interface SandboxOptions {
  /** The names of variables to pass in. */
  env?: readonly string[] | undefined;
  /** Paths to make readable inside the sandbox. */
  expose?: readonly string[] | undefined;
  /** Hosts that an agent may reach beside its model. */
  allowHosts?: readonly string[] | undefined;
  isolation?: Isolation | undefined;
}

/** Settings such as `production`, `en_GB.UTF-8` or a path. Masking them would mangle the evidence. */
const PLAIN =
  /^[a-z_.-]{1,15}$|^[a-z]{2}_[A-Z]{2}\.|^[\d.]+$|^(\.{0,2}|~)\/|^--|^https?:\/\/[\w.:-]+(\/[a-z\d_.-]{0,15})*$/i;

/** Cards and hidden tests are always hidden. `problem` says why there is no sandbox, if one was wanted. */
export async function findHost(
  { isolation = 'auto', expose = [], env = [], allowHosts }: SandboxOptions,
  secrecy: Secrecy,
  scratch?: string,
): Promise<{ host: Host; problem: string | undefined }> {
  const hidden = [...secrecy.hidden, cardsFolder(), scenariosFolder()];
  const choosing = chooseSandbox(isolation, { ...secrecy, hidden }, { scratch });
  const found = findTools();
  const { sandbox, problem } = await choosing;
  const tools = { ...found, expose: [...found.expose, ...expose.map((path) => resolve(path))] };
  return { host: { sandbox, tools, env: { ...found.env, ...pickEnv(env) }, allowHosts }, problem };
}

/** A name such as `GH_PAT` doesn't say that it holds a secret, so whatever is passed in counts unless it looks plain. */
export function listPassedSecrets({ env = [] }: SandboxOptions): string[] {
  return env.map((name) => process.env[name] ?? '').filter((value) => !PLAIN.test(value));
}
