import type { Agent, AgentOptions } from './agent.ts';

/** Finds an agent's CLI, or throws `agent-missing`. */
export type Adapter = (options: AgentOptions) => Promise<Agent>;

/** Each is loaded only when it is asked for. */
export const ADAPTERS: ReadonlyMap<string, Adapter> = new Map<string, Adapter>([
  ['codex', async (options) => (await import('./codex/codex.ts')).codexAgent(options)],
  ['claude', async (options) => (await import('./claude/claude.ts')).claudeAgent(options)],
  ['opencode', async (options) => (await import('./opencode/opencode.ts')).opencodeAgent(options)],
  ['gemini', async (options) => (await import('./gemini/gemini.ts')).geminiAgent(options)],
]);
