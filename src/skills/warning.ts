import type { AgentName, SkillWarning } from './skill.ts';

const TITLES: Record<AgentName, string> = {
  codex: 'Codex',
  claude: 'Claude Code',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
};

/** Claude Code falls back on the body's first line; these need a description that they can parse. */
export const NEED_DESCRIPTION: readonly AgentName[] = ['codex', 'gemini', 'opencode'];

/** The message names the agents too, so that it stands alone wherever it is printed. */
export function warning(
  code: string,
  message: string,
  line?: number,
  skippedBy: readonly AgentName[] = [],
): SkillWarning {
  const place = line === undefined ? {} : { line };
  if (skippedBy.length === 0) return { code, message, ...place };
  const agents = skippedBy.map((agent) => TITLES[agent]).join(', ');
  const sentence = `${agents.replace(/, ([^,]+)$/, ' and $1')} would skip this skill.`;
  return { code, message: `${message} ${sentence}`, ...place, skippedBy: [...skippedBy] };
}
