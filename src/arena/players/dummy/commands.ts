import type { SkillCommand } from '../../../skills/commands/command.ts';
import { readCommands } from '../../../skills/commands/read.ts';
import type { Skill } from '../../../skills/skill.ts';
import type { PlaySpec } from '../player.ts';

/** Reading a skill is slow, and gives the same commands for every card. */
const known = new WeakMap<Skill, SkillCommand[]>();

export function readSkillCommands({ skill, overrides = [] }: PlaySpec): SkillCommand[] {
  if (!skill) throw new Error('the dummy was given no skill');
  const commands = known.get(skill) ?? readCommands(skill, overrides);
  known.set(skill, commands);
  return commands;
}

export const isInstructed = (command: SkillCommand): boolean => command.class === 'instructed';

/** The others are never run. */
export const isPlayed = (command: SkillCommand): boolean => isInstructed(command) || command.class === 'conditional';
