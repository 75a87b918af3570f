import type { Site } from '../../system/site/site.ts';
import type { Agent, AgentOptions, Script } from '../agent.ts';
import { act } from './act.ts';
import { ask } from './ask.ts';
import { checkBaseUrl, openEndpoint } from './endpoint.ts';
import { CodexHome } from './home.ts';
import { findCodex } from './install.ts';
import { describeLogin } from './login.ts';
import type { Setup } from './setup.ts';

/** The Codex CLI that is on the user's PATH. */
export async function codexAgent({ model, baseUrl }: AgentOptions): Promise<Agent> {
  if (baseUrl !== undefined) checkBaseUrl(baseUrl);
  const install = await findCodex();

  async function withSetup<T>(site: Site, script: Script | undefined, use: (setup: Setup) => Promise<T>): Promise<T> {
    const endpoint = await openEndpoint(baseUrl, script);
    const home = new CodexHome(site);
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
    login: () => describeLogin(baseUrl !== undefined),
    ask: (question) => withSetup(question.site, undefined, (setup) => ask(question, setup)),
    act: (assignment) => withSetup(assignment.site, assignment.script, (setup) => act(assignment, setup)),
  };
}
