export interface FileEntry {
  /** `other` is a FIFO, socket, device or unreadable file. */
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
