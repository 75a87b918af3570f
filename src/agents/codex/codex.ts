import type { Agent, AgentOptions } from '../agent.ts';
import { openAgent } from '../cli/adapter.ts';
import { act, ask } from './act.ts';
import { removeHome } from './home.ts';
import { findCodex } from './install.ts';
import { type Access, chooseEndpoint, listSecrets } from './login.ts';
import { scriptedModel } from './scripted-model.ts';

export const codexAgent = (options: AgentOptions): Promise<Agent> =>
  openAgent<Access>(options, {
    name: 'codex',
    compacts: true,
    baseUrlAdvice: 'Give the address under which the server has /responses, such as http://localhost:11434/v1.',
    find: findCodex,
    chooseEndpoint,
    playScript: (script, { compactAt }) => scriptedModel(script, compactAt),
    pointAt: (origin) => ({ baseUrl: `${origin}/v1` }),
    listSecrets,
    act,
    ask,
    installed: async (install, model) => (await import('./installed.ts')).installedCodex(install, model),
    cleanUp: removeHome,
  });
