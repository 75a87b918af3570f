import * as z from 'zod';

const hash = z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256 in lower-case hex');
const text = z.string().min(1);
const index = z.int().min(0);
const range = z.tuple([index, index]).refine(([start, end]) => start < end, 'must start before it ends');
const row = { row: z.int().min(1), row_sha256: hash };
const path = text.refine((given) => !/^[\\/]|(^|[\\/])\.\.([\\/]|$)/.test(given), 'must be relative, without ".."');

export const manifestSchema = z.strictObject({
  schema_version: z.literal(1),
  raw_sha256: hash,
  review: z.strictObject({ reviewer: text, complete: z.boolean() }),
  assessment_scope: z.enum(['MODE_ENTRY_CHECKPOINT', 'CURRENT_STEP_RECOVERY']),
  files: z.array(
    z.strictObject({
      id: text,
      path,
      sha256: hash,
      role: z.enum(['mode_entry', 'guidance']),
      body_only: z.boolean().optional(),
    }),
  ),
  boundaries: z.array(
    z.strictObject({
      ...row,
      kind: z.enum(['native_compacted', 'supplied_context_summary', 'supplied_truncation']),
      requirements: z.array(z.strictObject({ file: text, policy: z.enum(['whole_standalone', 'explicit_chunks']) })),
    }),
  ),
  calls: z.array(
    z.strictObject({
      ...row,
      call_id: text,
      disposition: z.enum(['governed', 'incidental', 'unresolved']),
      reason: text,
    }),
  ),
  reads: z.array(
    z.strictObject({
      call_id: text,
      return_row: row.row,
      return_sha256: hash,
      file: text,
      block: index,
      output_range: range,
      source_range: range,
    }),
  ),
  initial_injections: z.array(z.strictObject({ ...row, file: text, block: index, output_range: range })).optional(),
  restorations: z.array(z.strictObject({ ...row, file: text })).optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** Input that voids a reviewed audit. It is a result, not a refusal. */
export class Invalid extends Error {
  readonly code: string;
  readonly row: number | null;

  constructor(code: string, message: string, row: number | null = null) {
    super(message);
    this.code = code;
    this.row = row;
  }
}
