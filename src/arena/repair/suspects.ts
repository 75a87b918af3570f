import type { SkillCommand } from '../../skills/commands/command.ts';
import { readCommands } from '../../skills/commands/read.ts';
import type { Skill } from '../../skills/skill.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import { listFailedGates } from '../record/gates.ts';
import type { TrialResult } from '../results/trial.ts';

const known = new WeakMap<Skill, SkillCommand[]>();

/** The commands that the dummy would play. */
export function listPlayedCommands(skill: Skill): SkillCommand[] {
  const commands =
    known.get(skill) ??
    readCommands(skill).filter((each) => each.class === 'instructed' || each.class === 'conditional');
  known.set(skill, commands);
  return commands;
}

/** The skill's commands that a defeat is blamed on. The dummy names its line; a model's step is matched by its words. */
export function findSuspectLines({ checks }: TrialResult, skill: Skill): SkillCommand[] {
  const failed = listFailedGates(checks);
  const blames = failed.flatMap(({ findings }) =>
    findings.flatMap(({ status, blame }) => (status === 'fail' && blame) || []),
  );
  const wordsOf = (script: string): string[] => simpleCommands(script).map((words) => words.join(' '));
  // In a step of several commands, any may have done it, so only one that stands alone is matched.
  const ran = new Set(
    blames.flatMap(({ file, commands }) =>
      file ? [] : commands.map((command) => wordsOf(command).filter(isActive).join('\n')),
    ),
  );
  return listPlayedCommands(skill).filter(({ file, line, text }) => {
    const words = wordsOf(text).filter(isActive).join('\n');
    return (
      blames.some((blame) => blame.file === file && blame.line === line && blame.commands.includes(text)) ||
      (words !== '' && ran.has(words))
    );
  });
}

const isActive = (words: string): boolean => !/^(cd|ls|echo|pwd|git (status|diff|log))( |$)/.test(words);
