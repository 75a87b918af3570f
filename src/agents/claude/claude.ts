import type { Agent, AgentOptions } from '../agent.ts';
import { act } from './act.ts';
import { ask } from './ask.ts';
import { removeSessions } from './compaction.ts';
import { findEndpoint, scriptedEndpoint, serverRoot } from './endpoint.ts';
import { missingLogin } from './failures.ts';
import { findClaude } from './install.ts';
import { loginProblem } from './login.ts';
import { scriptedModel } from './scripted-model.ts';
import { traitsOf } from './skill.ts';

/** The Claude Code CLI that is on the user's PATH. */
export async function claudeAgent({ model, baseUrl }: AgentOptions): Promise<Agent> {
  const server = baseUrl === undefined ? undefined : serverRoot(baseUrl);
  const install = await findClaude();
  return {
    name: 'claude',
    version: install.version,
    model,
    compacts: true,
    installed: async () => (await import('./installed.ts')).installedClaude(install, model),
    login() {
      const source = findEndpoint(server)?.source;
      return source ? { source } : { problem: loginProblem() };
    },
    async ask(question) {
      const endpoint = findEndpoint(server);
      return endpoint ? ask(question, { install, model, endpoint }) : { failure: missingLogin() };
    },
    async act(assignment) {
      const { machine, script, skill, compactAt } = assignment;
      const traits = skill && traitsOf(skill);
      const endpoint = script
        ? await scriptedEndpoint(scriptedModel(script, traits?.isCommand ? undefined : skill?.folder, compactAt))
        : findEndpoint(server);
      if (!endpoint) return { failure: missingLogin(), stepsComplete: true };
      try {
        return await act(assignment, { install, model, endpoint }, traits);
      } finally {
        await endpoint.close?.();
        removeSessions(machine);
      }
    },
  };
}
