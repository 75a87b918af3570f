import type { Agent, AgentOptions, Assignment } from '../agent.ts';
import { act } from './act.ts';
import { ask } from './ask.ts';
import { checkBaseUrl, openEndpoint } from './endpoint.ts';
import { CodexHome } from './home.ts';
import { findCodex } from './install.ts';
import { describeLogin } from './login.ts';
import { scriptedModel } from './scripted-model.ts';
import type { Setup } from './setup.ts';

type Job = Pick<Assignment, 'machine' | 'script' | 'compactAt'>;

/** The Codex CLI that is on the user's PATH. */
export async function codexAgent({ model, baseUrl }: AgentOptions): Promise<Agent> {
  if (baseUrl !== undefined) checkBaseUrl(baseUrl);
  const install = await findCodex();

  async function withSetup<T>({ machine, script, compactAt }: Job, use: (setup: Setup) => Promise<T>): Promise<T> {
    const endpoint = await openEndpoint(baseUrl, script && scriptedModel(script, compactAt));
    const home = new CodexHome(machine);
    try {
      return await use({ install, model, endpoint, home });
    } finally {
      await endpoint.close?.();
      home.remove();
    }
  }

  return {
    name: 'codex',
    version: install.version,
    model,
    compacts: true,
    installed: async () => (await import('./installed.ts')).installedCodex(install, model),
    login: () => describeLogin(baseUrl !== undefined),
    ask: (question) => withSetup(question, (setup) => ask(question, setup)),
    act: (assignment) => withSetup(assignment, (setup) => act(assignment, setup)),
  };
}
