// What src/agents/events.ts describes, as it is stored. Appending and reading make the compiler compare the two.
import { CLAIM_STATUSES, CLAIM_TESTS } from '../../agents/claim.ts';
import type { Zod } from '../../evidence/kinds.ts';

export const usage = (z: Zod) =>
  z.object({ inputTokens: z.number(), outputTokens: z.number(), cachedTokens: z.number().optional() });

export function agentEvents(z: Zod) {
  const [text, number, flag] = [z.string(), z.number(), z.boolean()];
  const code = z.enum(['crashed', 'timed-out', 'rate-limited', 'not-logged-in', 'skill-not-loaded', 'tool-denied']);
  return {
    'step-started': {
      step: text,
      kind: z.enum(['shell', 'edit', 'read', 'other']),
      command: text,
      source: z.object({ file: text, line: number }).optional(),
    },
    'step-ended': { step: text, exitCode: number.optional(), output: text.optional() },
    'step-result': { step: text, exitCode: number.optional(), refused: flag.optional() },
    message: { text },
    'agent-ended': {
      /** It is blamed for changes outside any step. */
      command: text.optional(),
      refusedHosts: text.array().optional(),
      failure: z.object({ code, message: text, lasting: z.literal(true).optional() }).optional(),
      claim: z.object({ status: z.enum(CLAIM_STATUSES), tests: z.enum(CLAIM_TESTS), summary: text }).optional(),
      stepsComplete: flag,
      skillLoaded: flag.optional(),
      descriptionWithheld: flag.optional(),
      model: text.optional(),
      usage: usage(z).optional(),
      compactions: number.optional(),
      log: text.optional(),
    },
  };
}
