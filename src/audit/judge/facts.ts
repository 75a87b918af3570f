// What reading a recording establishes. Hashes, sizes and row numbers only: these are what a record stores.

/** Half-open. */
export type Range = [start: number, end: number];

export type Policy = 'whole_standalone' | 'explicit_chunks';
export type Disposition = 'governed' | 'incidental' | 'unresolved';
export type BoundaryKind = 'native_compacted' | 'supplied_context_summary' | 'supplied_truncation';

export interface Requirement {
  file: string;
  skill: string;
  sha256: string;
  bytes: number;
  policy: Policy;
  /** The text comes from the recording, which doesn't prove that it is the whole file. */
  uncertain?: boolean | undefined;
}

export interface NearCopy {
  kind: 'partial' | 'stale' | 'escaped';
  /** The first byte of the file that the copy lacks or changes. */
  differsAt: number;
}

/** One file in one response. */
export interface AttemptFacts {
  file: string;
  /** Null when the agent's runtime put the text there, and no call did. */
  callRow: number | null;
  returnRow: number;
  /** The bytes of the file that came back exactly. */
  ranges: Range[];
  wholeBody: boolean;
  packaging: 'MIXED_FILES' | 'EXTRA_CONTENT' | 'STANDALONE' | 'UNVERIFIED';
  transportReasons: string[];
  nearCopy?: NearCopy | undefined;
}

export interface OddRow {
  code: string;
  row: number;
}

export interface WindowFacts {
  boundaryRow: number;
  kind: BoundaryKind;
  /** The next boundary. */
  endRow: number | null;
  firstActionRow: number | null;
  /** Where the reply that holds the first action began. The model saw nothing that returned later. */
  actionBeganRow: number | null;
  /** Unresolved calls and odd rows before the action. Only the first few are kept. */
  doubts: OddRow[];
  requirements: Requirement[];
  attempts: AttemptFacts[];
}

export interface InputError {
  code: string;
  row: number | null;
  message: string;
}

export interface RecordingFacts {
  path: string;
  format: 'codex' | 'claude' | 'unknown';
  /** Of the rows, after any decompression. */
  sha256: string | null;
  bytes: number;
  rows: number;
  compactions: number;
  manifestSha256?: string | undefined;
  scope: 'MODE_ENTRY_CHECKPOINT' | 'CURRENT_STEP_RECOVERY';
  /** The first few, wherever they lie. */
  oddRows: OddRow[];
  /** The first place where rows are missing, among which there may have been a compaction. */
  gapRow: number | null;
  /** Any of these voids the recording. */
  errors: InputError[];
  initialInjections: { row: number; file: string; exact: boolean }[];
  windows: WindowFacts[];
}
