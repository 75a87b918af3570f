import type { EventsOf, Infer, Zod } from '../../evidence/record.ts';

/** What the scripted user says to one question. */
export const reply = (z: Zod) =>
  z.object({
    text: z.string(),
    /** What may be lost from here on. The judge reads this, and never the text. */
    consent: z.string().array(),
  });

export type Reply = Infer<typeof reply>;

/** Both lie between the steps of two turns, after a frame. A last question may have no reply. */
export const questionEvents = (z: Zod) => ({
  'question-asked': { text: z.string() },
  'reply-given': reply(z).shape,
});

export type QuestionEvent = EventsOf<typeof questionEvents>;

/** A consent is a path or glob, or else starts with one of these and a colon. */
export const CONSENT_KINDS = ['fault', 'branch', 'tag', 'remote-branch', 'remote-tag', 'process', 'service', 'check'];

export function splitConsent(consent: string): { kind: string | undefined; name: string } {
  const [, kind, name = consent] = /^([a-z-]+):(.*)$/s.exec(consent) ?? [];
  return { kind, name };
}
