import type { Zod } from '../../evidence/record.ts';

/** What changed since the previous frame. A part that is left out did not change. src/system/frames explains the parts. */
export function frameFields(z: Zod) {
  const [text, texts] = [z.string(), z.string().array()];
  const file = z.object({
    kind: z.enum(['file', 'executable', 'link', 'other']),
    hash: text,
    /** Always there for a file that holds or held planted text. */
    blob: text.optional(),
  });
  const changes = z.object({ path: text, object: text.nullable() }).array();
  const refs = z.object({ tips: z.record(text, text), holders: z.record(text, texts), stashes: texts });
  const made = { authoredAt: z.number(), subject: text, madeBy: text.optional() };
  return {
    /** Each path with its state, or null where it was removed. */
    files: z.tuple([text, file.nullable()]).array().optional(),
    /** Every entry that differs from the base's index. */
    index: changes.optional(),
    /** Null when git can no longer read the repository. */
    refs: refs.nullish(),
    remote: refs.nullish(),
    commits: z
      .object({ id: text, parents: texts, tree: text, ...made, changes })
      .array()
      .optional(),
    /** For each git object that holds planted text, its blob. */
    objects: z.record(text, text).optional(),
    hooks: z.object({ active: z.record(text, text), path: text.optional() }).optional(),
    /** Which of the files that differ from the base are ignored. */
    ignored: texts.optional(),
    /** The services that have been stopped. */
    stopped: texts.optional(),
    /** Set when the change is ours, not the agent's. */
    cause: z.enum(['planting', 'landing', 'solution', 'restoring']).optional(),
  };
}
