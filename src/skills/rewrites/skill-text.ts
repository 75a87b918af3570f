import { decodeExactly } from '../../evidence/text.ts';
import { attempt } from '../../system/errors.ts';
import { readCommands } from '../commands/read.ts';
import type { Skill } from '../skill.ts';
import type { SkillText } from './rewrite.ts';

/** Only the skill's own files can be read, since a patch can change no other. */
export function toSkillText(skill: Skill, commands: SkillText['commands'] = readCommands(skill)): SkillText {
  const read = (path: string): string | undefined => {
    const file = skill.snapshot.files.find((each) => each.path === path);
    return file && attempt(() => decodeExactly(file.bytes, { fatal: true }));
  };
  return { entry: skill.entry, read, commands };
}
