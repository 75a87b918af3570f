const CLAUDE = ['.claude', '.claude.json'];
const SHARED_SKILLS = '.agents';

const PATHS = new Map<string, readonly string[]>([
  ['script', []],
  ['claude', CLAUDE],
  ['codex', ['.codex', '.zshenv', SHARED_SKILLS]],
  ['gemini', ['.gemini', SHARED_SKILLS]],
  ['opencode', ['.config/opencode', '.local/share/opencode', '.opencode', SHARED_SKILLS, ...CLAUDE]],
]);

/** Where in the home an agent has its login, settings, skills and sessions. An unknown program may be any of them. */
export function listAgentPaths(agent: string): readonly string[] {
  return PATHS.get(agent) ?? [...new Set([...PATHS.values()].flat()), '.cursor'];
}
