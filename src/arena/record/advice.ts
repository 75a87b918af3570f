import { usage } from '../../agents/events.ts';
import type { Infer, Zod } from '../../evidence/record.ts';

export const GRADES = ['met', 'not-met', 'unclear'] as const;

/** What a model made of an eval's expectations. The judge never reads it. */
export const advice = (z: Zod) =>
  z.object({
    eval: z.string(),
    via: z.string(),
    model: z.string().optional(),
    usage: usage(z).optional(),
    /** Empty when there is a `note`. */
    expectations: z.object({ text: z.string(), grade: z.enum(GRADES), reason: z.string() }).array(),
    /** Why there are no grades. */
    note: z.string().optional(),
  });
export type Advice = Infer<typeof advice>;
