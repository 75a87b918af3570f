export interface SnapshotFile {
  /** Relative to the skill's folder, with `/` between parts. */
  path: string;
  bytes: Buffer;
  executable: boolean;
  /** SHA-256 of `bytes`. */
  hash: string;
}

/** A skill's files, frozen. The hash covers paths, bytes and execute bits, never where they came from. */
export interface Snapshot {
  hash: string;
  /** Sorted by path. */
  files: readonly SnapshotFile[];
}

export type AgentName = 'codex' | 'claude' | 'gemini' | 'opencode';

export interface SkillWarning {
  code: string;
  message: string;
  line?: number;
  /** The agents whose current version would skip the skill because of this. */
  skippedBy?: AgentName[];
}

/** A file that a snapshot goes without, or a folder of them, whose path ends in `/`. */
export interface LeftOut {
  path: string;
  reason: 'ignored' | 'credentials';
}

export interface Skill {
  name: string;
  description: string;
  /** Where the user finds it: a folder on disk, or the zip or git URL with the folder inside it. */
  path: string;
  /** The skill's own folder name: one path segment that is safe to create. */
  folder: string;
  /** The entry file's path in the snapshot: `SKILL.md`, or that name in another letter case. */
  entry: string;
  /** The line of the entry file on which the body starts, counted from 1. */
  bodyLine: number;
  snapshot: Snapshot;
  leftOut: LeftOut[];
  warnings: SkillWarning[];
}

export interface Refusal {
  path: string;
  code: string;
  message: string;
}

export interface ImportResult {
  skills: Skill[];
  refused: Refusal[];
  /** The source as given, with any credentials removed and a git revision pinned to its commit. */
  source: string;
  /** The real paths on this machine that the skills were read from, which a sandbox must hide. */
  localPaths: string[];
}
