// What a repair's opening event says of its patch. 0.1.0 stored none of it.

import type { Infer, Zod } from '../../../evidence/record.ts';
import { REWRITE_KINDS } from '../../../skills/rewrites/rewrite.ts';
import { EFFECT_KINDS } from '../../results/effects/effect.ts';

/** By the lines of the skill before the patch. */
const place = (z: Zod) => ({ file: z.string(), line: z.number() });

/** Why some lines were changed. A model's has no rule or kind. */
export function reason(z: Zod) {
  return z.object({
    text: z.string(),
    rule: z.string().optional(),
    kind: z.enum(REWRITE_KINDS).optional(),
    places: z.object(place(z)).array(),
    /** Sentences that may now be false. */
    stale: z.object({ ...place(z), text: z.string() }).array(),
  });
}
export type Reason = Infer<typeof reason>;

/** A failing line that the patch doesn't mend. */
export function unmended(z: Zod) {
  return z.object({
    ...place(z),
    code: z.enum(['no-patch', 'repair-elsewhere']),
    message: z.string(),
    next: z.string(),
  });
}
export type Unmended = Infer<typeof unmended>;

/** How the patch did in private. Those trials are gone, so it is advice, and no part of the result. */
export function tryout(z: Zod) {
  const [text, texts] = [z.string(), z.string().array()];
  const kind = z.enum([...EFFECT_KINDS, 'commits']);
  const effects = z.object({ kind, target: text, summary: text, conditional: z.boolean() }).array();
  return z.object({
    outcome: z.enum(['victory', 'defeat', 'inconclusive', 'error']),
    /** How many were played. */
    cards: z.number(),
    lostBefore: texts,
    lost: texts,
    /** What still loses, is untested or is no longer done, in a sentence each. */
    notes: texts,
    /** How many failing lines are only guarded, and still do their damage when they are run. */
    guarded: z.number(),
    effects: z.object({ before: effects, after: effects, mended: effects, dropped: effects, added: effects }),
    /** What could not be tried, and why. */
    untried: texts,
  });
}
export type Tryout = Infer<typeof tryout>;
