import type { Skill } from '../../skills/skill.ts';

/** Whether the system prompt offers the model this very file. OpenCode escapes the path as HTML. */
export function isOffered(systemPrompt: string, entry: string): boolean {
  const plain = (text: string): string => text.replace(/&#?\w+;|[&<>"']/g, '');
  const locations = [...systemPrompt.matchAll(/<location>(.*)<\/location>/g)];
  return locations.some(([, location = '']) => plain(location).endsWith(plain(entry)));
}

export function whySkipped(skill: Skill): string {
  const known = skill.warnings.filter(({ skippedBy }) => skippedBy?.includes('opencode'));
  const needs = 'It needs a file called SKILL.md, whose front matter has a name and a description.';
  return known.map(({ message }) => message).join(' ') || `OpenCode does not offer it to the model. ${needs}`;
}
