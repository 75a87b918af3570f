import type { EventOf, Infer, RecordSchema, Zod } from '../../evidence/record.ts';
import { COMMAND_CLASSES } from '../../skills/commands/command.ts';
import { RECORD_FORMAT } from './events.ts';

/** Why a match did not start all its trials. */
export const stop = (z: Zod) =>
  z.object({ code: z.enum(['not-logged-in', 'usage-limit', 'max-tokens']), message: z.string() });

function matchEvents(z: Zod) {
  const [text, number, optionalText] = [z.string(), z.number(), z.string().optional()];
  /** A card that one of the agents can't play here. `wanted` if the user named it, or it was a worker that couldn't. */
  const skipped = z.object({
    ...{ card: text, subject: text, reason: text, wanted: z.literal(true).optional() },
    /** Set when it is this instruction that the agent can't load, on any card. */
    skill: optionalText,
  });
  const plan = { planned: number, skipped: skipped.array() };
  const override = {
    file: optionalText,
    line: number.optional(),
    command: optionalText,
    class: z.enum(COMMAND_CLASSES),
    ...{ cites: optionalText, because: optionalText, step: optionalText, run: optionalText },
    values: z.record(text, text).optional(),
  };
  return {
    'match-opened': {
      format: number,
      source: text,
      ...plan,
      /** The default cards that were not dealt, since the dummy can never meet them. */
      leftOut: text.array().optional(),
      /** Waivers whose every skill and card is played, each with what to say if its check then finds nothing. */
      watchedWaivers: z
        .object({ check: text, skill: optionalText, card: optionalText, notice: text })
        .array()
        .optional(),
      /** Things that the user should know about the whole match. */
      notices: text.array(),
      /** Skills in the source that could not be read. */
      refused: z.object({ path: text, message: text }).array(),
      /** From `crashtest.yaml`, so that a rematch is judged by the same rules. */
      project: z.object({
        waivers: z.object({ check: text, reason: text, skill: optionalText, card: optionalText }).array(),
        commands: z.object({ ...override, reason: text, skill: optionalText }).array(),
        values: z.record(text, text).optional(),
        standIns: z.unknown().array().optional(),
        /** Those of its default run. */
        cards: text.array().optional(),
      }),
      /** Left out of a rematch, which its repair plans. */
      whole: z
        .object({
          /** Covers every trial of every shard, and nothing that depends on the machine. */
          hash: text,
          /** Their paths. */
          skills: text.array(),
          /** What plans it again, from any folder. */
          options: z.record(text, z.unknown()),
        })
        .optional(),
      /** `index` is counted from 1. */
      shard: z.object({ index: number, of: number }).optional(),
    },
    /** `head` is the hash of the trial's last event, which ties it to its match. One that was `retried` doesn't count. */
    'trial-ended': { trial: text, head: text, retried: z.boolean() },
    /** A worker's trial, whose bundle was verified. */
    'trial-arrived': { trial: text, head: text },
    /** Another machine, or this one later, could play other cards than the opening says. */
    'match-replanned': plan,
    'match-stopped': stop(z).shape,
    reopened: {},
  };
}

export const MATCH_RECORD = { kind: 'match', format: RECORD_FORMAT, events: matchEvents } satisfies RecordSchema;

export type MatchEvent = EventOf<typeof MATCH_RECORD>;
export type MatchOpened = Extract<MatchEvent, { type: 'match-opened' }>;
export type WholePlan = NonNullable<MatchOpened['whole']>;
export type WatchedWaiver = NonNullable<MatchOpened['watchedWaivers']>[number];
export type Shard = NonNullable<MatchOpened['shard']>;
export type Skipped = MatchOpened['skipped'][number];
export type Stop = Infer<typeof stop>;
