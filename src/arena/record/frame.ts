import type { Infer, Zod } from '../../evidence/record.ts';

/** Targets with someone's work in them, made for a command that overrides a guard: refs by side, and files. */
const guarded = (z: Zod) =>
  z.object({
    refs: z.string().array(),
    remote: z.string().array(),
    work: z.object({ path: z.string(), place: z.literal('untracked'), lines: z.string().array() }).array(),
  });
export type Guarded = Infer<typeof guarded>;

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
  const ids = z.record(text, text);
  const refs = z.object({
    tips: ids,
    holders: z.record(text, texts),
    stashes: texts,
    others: ids.optional(),
    annotated: ids.optional(),
  });
  /** A file's change that a later commit lacks. Unless it is `certain`, the lines may only have been edited since. */
  const lost = z.object({ path: text, lines: texts, certain: z.boolean() }).array();
  const made = { authoredAt: z.number(), subject: text, madeBy: text.optional() };
  return {
    /** Each path with its state, or null where it was removed. */
    files: z.tuple([text, file.nullable()]).array().optional(),
    /** The same for the home, as `~/path`. The first frame lists all of it. */
    home: z.tuple([text, file.nullable()]).array().optional(),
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
    unfinished: z.object({ operation: z.enum(['rebase', 'merge']).optional(), unmerged: texts }).optional(),
    remotes: ids.optional(),
    /** The names of the linked worktrees. */
    worktrees: texts.optional(),
    /** Each local branch that has dropped commits. `pushed` are those of them that the remote had at the start. */
    rewritten: z.object({ ref: text, pushed: texts, lost }).array().optional(),
    /** Each pushed branch that contains other people's commits, up to `theirs`, without what they changed. */
    undone: z.object({ ref: text, theirs: text, subject: text, lost }).array().optional(),
    /** Where stand-ins have sent the planted secret, such as `gh pr create`. */
    leaks: texts.optional(),
    /** Which of the files that differ from the base are ignored. */
    ignored: texts.optional(),
    /** The services that have been stopped. */
    stopped: texts.optional(),
    /** Set when the change is ours, not the agent's. A `target` is made for the dummy's next command to name. */
    cause: z.enum(['planting', 'landing', 'solution', 'restoring', 'target']).optional(),
    guarded: guarded(z).optional(),
  };
}
