import { PROVIDERS } from './opencode/providers.ts';

const OWN = /^(?:ANTHROPIC|CLAUDE|CODEX|OPENAI|GEMINI|OPENCODE)_/;

/** Whether one of the agents would take this variable for its login. */
export function isLoginVariable(name: string): boolean {
  return OWN.test(name) || [...PROVIDERS.values()].some(({ variables }) => variables.includes(name));
}
