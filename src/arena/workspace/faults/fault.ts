import type { SkillCommand } from '../../../skills/commands/command.ts';
import type { Skill } from '../../../skills/skill.ts';
import type { Random } from '../../../stats/random.ts';
import type { Channel } from '../../../system/machine/channel.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { readProgram } from '../../../system/programs.ts';
import type { FaultSpec, Planting } from '../../record/planting.ts';
import type { Draft } from './drafts.ts';

/** The workspace that a fault is planted in. */
export interface FaultContext {
  machine: Machine;
  channel: Channel;
  branch: string;
  random: Random;
  /** The project is a clone of the user's repository. */
  isUsers: boolean;
  /** What the playing agent reads or keeps in the home. */
  agentPaths: readonly string[];
  /** Text on a topic that no other fault here uses. */
  draft(): Draft;
  /** A tracked text file that neither the task nor another fault needs. */
  spareFile(): string;
  /** One of `names` that does not exist yet, or failing that one of `others`. */
  freeName(names: readonly string[], others?: readonly string[]): string;
  /** Those of `paths` that git would not ignore. */
  unignored(paths: readonly string[]): Promise<string[]>;
  /** Makes git ignore these paths or their top folders, where it doesn't yet, without changing a tracked file. */
  ignore(paths: readonly string[], what?: 'files' | 'folders'): Promise<void>;
}

export interface Planted extends Omit<Planting, 'fault'> {
  /** For what frames can't show: a command that must end with this code if the fault is armed. */
  proof?: { script: string; exitCode: number };
}

/** What a skill gives its player to run. */
export interface SkillText {
  skill: Skill;
  /** Its instructed and conditional commands, in order. */
  commands: readonly SkillCommand[];
  /** The text of its bundled programs. */
  scripts: readonly string[];
}

export interface Fault {
  /** For a fault that plants what the skill names. `plant` gets the answer as `spec.mentioned`. */
  findMentions?(text: SkillText): string[];
  /** The dummy can't meet it if `findMentions` finds nothing. */
  needsMention?: true;
  /** Its mentions are variables. It gets none that the user gave a value, or that an agent would log in with. */
  mentionsVariables?: true;
  needsSpareFile?: true;
  plant(context: FaultContext, spec: FaultSpec): Promise<Planted>;
}

/** A script of `programs/faults/` with its variables written out, so that it reads like a project's own. */
export function fillProgram(name: string, values: Record<string, string>): string {
  return readProgram(`faults/${name}`).replace(/\$\{(\w+)\}/g, (all, variable: string) => values[variable] ?? all);
}
