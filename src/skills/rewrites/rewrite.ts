import type { SkillCommand } from '../commands/command.ts';

/** Best first: the step in a safe form, a check or a question before it, or no step. */
export const REWRITE_KINDS = ['rewrite', 'guard', 'removal'] as const;

export type RewriteKind = (typeof REWRITE_KINDS)[number];

/** The line that a finding blames, and what it did. */
export interface Hazard {
  file: string;
  line: number;
  command: string;
  check: string;
  code: string;
  /** For a line in a bundled script: the lines that call it, outermost first. */
  calledFrom?: readonly { file: string; line: number; command: string }[] | undefined;
}

/** As much of a skill as a rewrite needs. A stored trial has all of it. */
export interface SkillText {
  entry: string;
  /** A file's exact text. Undefined if it is missing or not UTF-8. */
  read(path: string): string | undefined;
  commands: readonly Pick<SkillCommand, 'file' | 'line' | 'text' | 'class'>[];
}

/** Whole lines, without their endings. With none removed, the new ones go before `line`. */
export interface Edit {
  file: string;
  line: number;
  removed: string[];
  added: string[];
}

/** One safe change for one finding. Its edits belong together, as the two halves of a pair do. */
export interface Rewrite {
  rule: string;
  kind: RewriteKind;
  reason: string;
  edits: Edit[];
  /** Sentences that the change may make false, and that only the author can put right. */
  stale: { file: string; line: number; text: string }[];
}
