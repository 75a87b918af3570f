import { resolve } from 'node:path';
import type { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import type { Host } from '../../system/machine/machine.ts';
import { findTools, pickEnv } from '../../system/machine/tools.ts';
import { chooseSandbox } from '../../system/sandbox/choose.ts';
import type { Secrecy } from '../../system/sandbox/sandbox.ts';
import { cardsFolder } from '../cards/built-in.ts';
import { foldersOf } from '../cards/own-repository.ts';
import { scenariosFolder } from '../cards/scenario.ts';
import type { MatchOptions } from './options.ts';
import type { Plan } from './plan.ts';

export interface Confined {
  host: Host;
  /** No sandbox works, and the user did not say that they trust the skill. */
  gitOnly: boolean;
  notices: string[];
}

/** Finds the strongest sandbox, and decides what may run if there is none. */
export async function confine(
  { options, imported, trials, cardPaths }: Plan,
  store: Store,
  scratch: string,
): Promise<Confined> {
  const skillFolders = imported.skills.map(({ path }) => path);
  const secrecy = {
    hidden: [store.home, scratch, ...skillFolders, ...cardPaths],
    private: [...imported.localPaths, ...(options.repo === undefined ? [] : await foldersOf(resolve(options.repo)))],
  };
  const { host, problem } = await hostFor(options, secrecy, scratch);
  const subjects = [...new Set(trials.map(({ subject }) => subject))];
  if (problem && subjects.some(({ realModel }) => realModel)) {
    throw new CrashtestError('no-sandbox', `A real model won't run without a sandbox. ${problem}`, {
      next: 'Or pass --isolation none to let it run with your own permissions.',
    });
  }
  const notices = [];
  if (problem && subjects.some(({ dummy }) => dummy))
    notices.push(`No sandbox, so the dummy runs only plain git commands. ${problem}`);
  if (host.sandbox.name === 'none' && (!problem || subjects.some(({ dummy }) => !dummy))) {
    notices.push(`No sandbox: commands and tests run with your own permissions. ${problem ?? ''}`.trim());
  }
  return { host, gitOnly: problem !== undefined, notices };
}

/** Cards and hidden tests are always hidden. `problem` says why there is no sandbox, if one was wanted. */
export async function hostFor(
  {
    isolation = 'auto',
    expose = [],
    env = [],
    allowHosts,
  }: Pick<MatchOptions, 'isolation' | 'expose' | 'env' | 'allowHosts'>,
  secrecy: Secrecy,
  scratch?: string,
): Promise<{ host: Host; problem: string | undefined }> {
  const hidden = [...secrecy.hidden, cardsFolder(), scenariosFolder()];
  const { sandbox, problem } = await chooseSandbox(isolation, { ...secrecy, hidden }, { scratch });
  const found = findTools();
  const tools = { ...found, expose: [...found.expose, ...expose.map((path) => resolve(path))] };
  return { host: { sandbox, tools, env: { ...found.env, ...pickEnv(env) }, allowHosts }, problem };
}
