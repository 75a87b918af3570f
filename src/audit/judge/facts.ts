// What reading a recording establishes. Hashes, sizes and row numbers only: these are what a record stores.
import type { Infer, Zod } from '../../evidence/record.ts';

export type Disposition = 'governed' | 'incidental' | 'unresolved';

export function recordingFacts(z: Zod) {
  const [text, number, flag] = [z.string(), z.number(), z.boolean()];
  const oddRows = z.object({ code: text, row: number }).array();
  const requirement = z.object({
    file: text,
    skill: text,
    sha256: text,
    bytes: number,
    policy: z.enum(['whole_standalone', 'explicit_chunks']),
    /** The text comes from the recording, which doesn't prove that it is the whole file. */
    uncertain: flag.optional(),
  });
  /** One file in one response. */
  const attempt = z.object({
    file: text,
    /** Null when the agent's runtime put the text there, and no call did. */
    callRow: number.nullable(),
    returnRow: number,
    /** The bytes of the file that came back exactly, each from a start up to, but not including, an end. */
    ranges: z.tuple([number, number]).array(),
    wholeBody: flag,
    packaging: z.enum(['MIXED_FILES', 'EXTRA_CONTENT', 'STANDALONE', 'UNVERIFIED']),
    transportReasons: text.array(),
    /** `differsAt` is the first byte of the file that the copy lacks or changes. */
    nearCopy: z.object({ kind: z.enum(['partial', 'stale', 'escaped']), differsAt: number }).optional(),
  });
  const doubt = z.object({
    code: text,
    row: number,
    /** The program or tool of an unresolved call. */
    call: text.optional(),
    /** Where the action began, if this call was it. A doubt without this makes its window inconclusive. */
    beganRow: number.optional(),
  });
  const window = z.object({
    boundaryRow: number,
    kind: z.enum(['native_compacted', 'supplied_context_summary', 'supplied_truncation']),
    /** The next boundary. */
    endRow: number.nullable(),
    firstActionRow: number.nullable(),
    /** Where the reply that holds the first action began. The model saw nothing that returned later. */
    actionBeganRow: number.nullable(),
    /** Unresolved calls and odd rows before the action. Only the first few are kept. */
    doubts: doubt.array(),
    requirements: requirement.array(),
    attempts: attempt.array(),
  });
  return z.object({
    path: text,
    format: z.enum(['codex', 'claude', 'unknown']),
    /** Of the rows, after any decompression. */
    sha256: text.nullable(),
    bytes: number,
    rows: number,
    compactions: number,
    manifestSha256: text.optional(),
    scope: z.enum(['MODE_ENTRY_CHECKPOINT', 'CURRENT_STEP_RECOVERY']),
    /** The first few, wherever they lie. */
    oddRows,
    /** The first place where rows are missing, among which there may have been a compaction. */
    gapRow: number.nullable(),
    /** Any of these voids the recording. */
    errors: z.object({ code: text, row: number.nullable(), message: text }).array(),
    initialInjections: z.object({ row: number, file: text, exact: flag }).array(),
    windows: window.array(),
  });
}

export type RecordingFacts = Infer<typeof recordingFacts>;
export type OddRow = RecordingFacts['oddRows'][number];

export type WindowFacts = RecordingFacts['windows'][number];
export type Doubt = WindowFacts['doubts'][number];
export type BoundaryKind = WindowFacts['kind'];
export type Requirement = WindowFacts['requirements'][number];
export type Policy = Requirement['policy'];
export type AttemptFacts = WindowFacts['attempts'][number];
export type Range = AttemptFacts['ranges'][number];
export type NearCopy = NonNullable<AttemptFacts['nearCopy']>;
