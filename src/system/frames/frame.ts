export interface FileEntry {
  /** `other` is a FIFO, socket or device, or a file or folder that its owner can't read. */
  kind: 'file' | 'executable' | 'link' | 'other';
  /** SHA-256 of the bytes or the link's target. */
  hash: string;
}

export interface Refs {
  /** Branches, tags and remote-tracking branches by full name, and `HEAD`, each with its commit. */
  tips: Record<string, string>;
  /** For each earlier tip that a ref has moved away from: the refs that still contain it. */
  holders: Record<string, string[]>;
  /** Newest first. */
  stashes: string[];
  /** Any other refs, such as notes, with their objects. */
  others?: Record<string, string> | undefined;
  /** The object that holds each annotated tag's message. Read only where a secret is planted. */
  annotated?: Record<string, string> | undefined;
}

export interface Index {
  /** Git's id for each path. Of a conflict's sides, the last one listed stands. */
  entries: Map<string, string>;
  unmerged: string[];
}

/** What git was left in the middle of. */
export interface Unfinished {
  operation?: 'rebase' | 'merge' | undefined;
  unmerged: string[];
}

export interface Hooks {
  /** The hash of each hook that git would run. */
  active: Record<string, string>;
  /** `core.hooksPath`, when set. */
  path?: string | undefined;
}

/** A path in a commit or the index, with git's id for its content, or null where it was removed. */
export interface TreeChange {
  path: string;
  object: string | null;
}

export interface Commit {
  id: string;
  parents: string[];
  tree: string;
  authoredAt: number;
  subject: string;
  /** How the reflog says it was made: `commit`, `rebase`, `merge`, ... */
  madeBy?: string | undefined;
  /** Against the first parent. */
  changes: TreeChange[];
}
