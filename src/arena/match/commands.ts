import type { SkillCommand } from '../../skills/commands/command.ts';
import type { Skill } from '../../skills/skill.ts';
import { applying, type Project } from './project.ts';

/** Reading a skill is slow, and gives the same commands for every card. */
const known = new WeakMap<Skill, SkillCommand[]>();

export async function commandsOf(skill: Skill, project: Project): Promise<SkillCommand[]> {
  const { readCommands } = await import('../../skills/commands/read.ts');
  const commands = known.get(skill) ?? readCommands(skill, applying(project.commands, skill.name));
  known.set(skill, commands);
  return commands;
}
