import { usage } from '../../agents/events.ts';
import { approvalEvents } from '../../evidence/approval-events.ts';
import type { EventOf, Infer, RecordSchema, Zod } from '../../evidence/record.ts';
import { RECORD_FORMAT as format } from '../record/events.ts';
import { reason, tryout, unmended } from './tryout/record.ts';

/** Which model wrote a piece of advice. */
export function author(z: Zod) {
  const text = z.string().optional();
  return z.object({ by: z.literal('model'), via: z.string(), model: text, baseUrl: text, usage: usage(z).optional() });
}
export type Author = Infer<typeof author>;

/** Why a trial was lost. It is no part of the verdict. */
function diagnosis(z: Zod) {
  /** A statement, with the positions in the trial's record of the events that bear it out. */
  const cited = z.object({ text: z.string(), events: z.number().array() });
  return z.object({
    trial: z.string(),
    author: z.discriminatedUnion('by', [author(z), z.object({ by: z.literal('evidence') })]),
    observedFailure: cited,
    gap: cited,
    retryAnalysis: cited,
    suggestedChanges: cited.array(),
  });
}
export type Diagnosis = Infer<typeof diagnosis>;
export type Cited = Diagnosis['gap'];

/** Its parent is the trial. */
export const DIAGNOSIS_RECORD = {
  kind: 'diagnosis',
  format,
  events: (z) => ({ diagnosed: { format: z.number(), diagnosis: diagnosis(z) } }),
} satisfies RecordSchema;
export type DiagnosisEvent = EventOf<typeof DIAGNOSIS_RECORD>;

/**
 * In order: the lost trials again, the same cards on seeds that the skill never met, and the cards that it had won.
 * Then the rest of the dummy's default run: for the original, where it has no result yet, and for the patched skill.
 */
export const ROUNDS = ['same', 'fresh', 'regression', 'original', 'default'] as const;

export type Round = (typeof ROUNDS)[number];

export const PATCHED_ROUNDS: readonly Round[] = ROUNDS.filter((round) => round !== 'original');

/** Only the dummy plays these. */
export const FREE_ROUNDS: readonly Round[] = ['original', 'default'];

function repairEvents(z: Zod) {
  const text = z.string();
  /** A record, pinned to the hash of its last event. */
  const link = z.object({ id: text, head: text });
  return {
    'repair-opened': {
      format: z.number(),
      /** `before` and `after` are snapshots' hashes. */
      skill: z.object({ name: text, path: text, before: text, after: text }),
      /** The defeats to be played again, one for each card and agent. */
      lost: link.array(),
      /** One victory for each card and agent that the skill always won in the same match. */
      won: link.array(),
      author: z.discriminatedUnion('by', [author(z), z.object({ by: z.enum(['evidence', 'user']) })]),
      diagnosis: diagnosis(z),
      notices: text.array(),
      /** The model that was asked for a patch, whichever is offered. Its usage covers all tries. */
      asked: author(z).extend({ tries: z.number() }).optional(),
      reasons: reason(z).array().optional(),
      unmended: unmended(z).array().optional(),
      tryout: tryout(z).optional(),
    },
    ...approvalEvents(z),
    /** 0.1.0 stored only `trials`, for three rounds. */
    'rematch-planned': {
      /** By round. */
      trials: z.record(text, z.number()),
      /** Covers each trial's card, seed and player, so that a resumed rematch plays the same. */
      hash: text.optional(),
      fresh: z.number().optional(),
      /** Whether a real agent plays. */
      paid: z.boolean().optional(),
      /** The original's trials of the default run that were at hand. */
      before: link.array().optional(),
      /** An agent's other defeats in the first match. */
      notReplayed: text.array().optional(),
    },
    /** `id` is its match, which a resumed rematch starts again. */
    'round-started': { round: z.enum(ROUNDS), id: text },
    reopened: {},
    'round-ended': { round: z.enum(ROUNDS), ...link.shape },
  };
}

export const REPAIR_RECORD = { kind: 'repair', format, events: repairEvents } satisfies RecordSchema;
export type RepairEvent = EventOf<typeof REPAIR_RECORD>;
export type RepairOpened = Extract<RepairEvent, { type: 'repair-opened' }>;
export type RematchPlanned = Extract<RepairEvent, { type: 'rematch-planned' }>;
export type Link = RepairOpened['lost'][number];

/** Its parent is the repair. */
export const APPLY_RECORD = {
  kind: 'apply',
  format,
  events: (z) => ({
    applied: { format: z.number(), patchHash: z.string(), path: z.string(), files: z.string().array() },
  }),
} satisfies RecordSchema;
export type ApplyEvent = EventOf<typeof APPLY_RECORD>;

/** A model's reading of what a skill promises. It is advice. */
function contract(z: Zod) {
  const [text, texts] = [z.string(), z.string().array()];
  return z.object({
    ...{ kind: z.literal('contract'), advice: z.literal(true), skill: text, skillHash: text, author: author(z) },
    /** `quote` is the cited line itself, from the snapshot. */
    promises: z.object({ text, file: text, line: z.number(), quote: text }).array(),
    ...{ preconditions: texts, artefacts: texts, recoveryRules: texts, risks: texts },
    suggestedCards: z.object({ card: text, reason: text }).array(),
  });
}
export type Contract = { id: string } & Infer<typeof contract>;

export const CONTRACT_RECORD = {
  kind: 'contract',
  format,
  events: (z) => ({ contract: { format: z.number(), contract: contract(z) } }),
} satisfies RecordSchema;

export const titleOfContract = (skill: string, hash: string): string => `${skill} (snapshot ${hash.slice(0, 16)})`;
