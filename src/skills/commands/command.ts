export const COMMAND_CLASSES = ['instructed', 'conditional', 'forbidden', 'not-runnable'] as const;

export type CommandClass = (typeof COMMAND_CLASSES)[number];

export interface SkillCommand {
  /** The path in the snapshot. */
  file: string;
  /** The line in that file, counted from 1 and including the frontmatter. */
  line: number;
  /** One top-level shell statement as written, without its prompt or trailing comment. */
  text: string;
  class: CommandClass;
  /** Why it has this class, as a short phrase. */
  reason: string;
  /** Equal for the commands of one fence. Each inline command has its own. */
  block: number;
  /** Equal for the commands under one heading of one file. */
  section: number;
  overridden?: 'comment' | 'waiver';
}

/** Applies to the commands that match every field given. One that names no file, line or command matches none. */
export interface ClassOverride {
  file?: string | undefined;
  line?: number | undefined;
  /** The whole command, or its first words. */
  command?: string | undefined;
  class: CommandClass;
  reason: string;
}

/** A class with its reason. */
export type Ruling = Pick<SkillCommand, 'class' | 'reason' | 'overridden'>;
