import { readDocument } from '../../skills/frontmatter.ts';
import type { Skill } from '../../skills/skill.ts';
import type { Assignment } from '../agent.ts';
import { promptOf } from '../prompt.ts';

/** How Claude Code will treat a skill. */
export interface Traits {
  /** A user can type `/name`. Otherwise only the model can load it. */
  isCommand: boolean;
  /** The model is never told of it. */
  forUserOnly: boolean;
  /** It has commands that run while it loads, or hooks of its own. Neither is a tool call. */
  runsUnseen: boolean;
}

export function readTraits(skill: Skill): Traits {
  const entry = skill.snapshot.files.find(({ path }) => path === skill.entry);
  const document = entry && readDocument(entry.bytes, skill.entry);
  const forModelOnly = String(document?.fields?.get('user-invocable')?.value) === 'false';
  return {
    isCommand: !forModelOnly && !/\s/.test(skill.folder),
    forUserOnly: String(document?.fields?.get('disable-model-invocation')?.value) === 'true',
    runsUnseen: document?.fields?.has('hooks') === true || /(^|\s)!`[^`]+`|```!/.test(document?.body ?? ''),
  };
}

/** The parts of the user's message. The command is a part of its own, or the whole task would be its `$ARGUMENTS`. */
export function writeMessage(assignment: Assignment, traits: Traits | undefined): string[] {
  const { skill, args, unnamed } = assignment;
  if (!skill || unnamed) return [promptOf(assignment)];
  if (!traits?.isCommand) return [promptOf(assignment, `Use the "${skill.folder}" skill.`)];
  return [promptOf(assignment), [`/${skill.folder}`, args].filter(Boolean).join(' ')];
}
