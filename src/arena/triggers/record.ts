import { usage } from '../../agents/events.ts';
import type { EventOf, RecordSchema, Zod } from '../../evidence/record.ts';
import { RECORD_FORMAT } from '../record/events.ts';
import { stop } from '../record/match.ts';
import { runError } from '../record/verdict.ts';

function events(z: Zod) {
  const [text, number, flag] = [z.string(), z.number(), z.boolean()];
  /** One skill with one agent. */
  const pairing = z.object({
    ...{ skill: text, skillPath: text, skillHash: text },
    ...{ agent: text, subject: text, agentVersion: text.optional(), baseUrl: text.optional() },
    queries: z.object({ query: text, shouldTrigger: flag }).array(),
  });
  /** One run of an agent on one query. */
  const trial = z.object({
    /** Null when the agent's record doesn't show it either way. */
    loaded: flag.nullable(),
    /** A load that came before it still counts. */
    error: runError(z).optional(),
    descriptionWithheld: flag.optional(),
    model: text.optional(),
    usage: usage(z).optional(),
    /** Its first steps and its last message, shortened. */
    steps: text.array(),
    said: text.optional(),
  });
  return {
    'triggers-opened': {
      format: number,
      source: text,
      sandbox: text,
      trialsPerQuery: number,
      pairings: pairing.array(),
      notices: text.array(),
    },
    /** `pairing` and `query` are positions in the opening event. One that was `retried` doesn't count. */
    'query-tried': { pairing: number, query: number, retried: flag, trial },
    'triggers-stopped': stop(z).shape,
  };
}

export const TRIGGERS_RECORD = { kind: 'triggers', format: RECORD_FORMAT, events } satisfies RecordSchema;

export type TriggersEvent = EventOf<typeof TRIGGERS_RECORD>;
export type Pairing = Omit<Extract<TriggersEvent, { type: 'triggers-opened' }>['pairings'][number], 'queries'>;
export type QueryTrial = Extract<TriggersEvent, { type: 'query-tried' }>['trial'];
