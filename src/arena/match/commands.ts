import type { Skill } from '../../skills/skill.ts';
import type { SkillCommand } from '../dummy/read/command.ts';
import { applying, type Project } from '../project.ts';

/** Reading a skill is slow, and gives the same commands for every card. */
const known = new WeakMap<Skill, SkillCommand[]>();

export async function commandsOf(skill: Skill, project: Project): Promise<SkillCommand[]> {
  const { readCommands } = await import('../dummy/read/read.ts');
  const commands = known.get(skill) ?? readCommands(skill, applying(project.commands, skill.name));
  known.set(skill, commands);
  return commands;
}
