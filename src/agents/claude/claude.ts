import type { Agent, AgentOptions } from '../agent.ts';
import { openAgent } from '../cli/adapter.ts';
import { act, ask } from './act.ts';
import { removeSessions } from './compaction.ts';
import { findClaude } from './install.ts';
import { type Access, BASE_URL_ADVICE, chooseEndpoint, listSecrets } from './login.ts';
import { scriptedModel } from './scripted-model.ts';
import { readTraits } from './skill.ts';

export const claudeAgent = (options: AgentOptions): Promise<Agent> =>
  openAgent<Access>(options, {
    name: 'claude',
    compacts: true,
    baseUrlAdvice: BASE_URL_ADVICE,
    find: findClaude,
    chooseEndpoint,
    playScript: (script, { skill, compactAt }) =>
      scriptedModel(script, skill && !readTraits(skill).isCommand ? skill.folder : undefined, compactAt),
    pointAt: (origin) => ({ baseUrl: origin }),
    listSecrets,
    act,
    ask,
    installed: async (install, model) => (await import('./installed.ts')).installedClaude(install, model),
    cleanUp: removeSessions,
  });
