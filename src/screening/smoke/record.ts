import type { EventOf, RecordSchema, Zod } from '../../evidence/record.ts';
import { FORMAT as format, provenance } from '../record.ts';

/** Format 2 has `read`, without which 0.1.0 would give another status. */
export const SMOKE_FORMAT = 2;

function smokeEvents(z: Zod) {
  const [text, texts, flag] = [z.string(), z.string().array(), z.boolean()];
  const expected = z.object({
    /** Each must fire: an event such as `PreToolUse`, or Claude Code's `PreToolUse:Bash`. */
    hooks: texts,
    /** Each must be loaded before the first tool call. */
    skills: texts,
    /** Each must be in the final message. */
    markers: texts,
    /** None may be in the final message. */
    forbidden: texts.optional(),
    allowDenials: flag,
    toolCall: flag,
  });
  const traceEvent = z.discriminatedUnion('type', [
    z.object({ type: z.literal('hook'), name: text, outcome: z.enum(['ok', 'failed', 'blocked']) }),
    z.object({ type: z.literal('skill'), name: text }),
    z.object({ type: z.literal('tool') }),
    z.object({ type: z.literal('denial') }),
  ]);
  /** What a run showed, with none of its words. */
  const observed = z.object({
    exitCode: z.number().nullable(),
    timedOut: flag,
    events: traceEvent.array().optional(),
    /** Codes of what the diagnostic lines showed. */
    errors: texts,
    /** Codes of what the agent said that it could not do. */
    complaints: texts,
    answered: flag,
    /** Whether anything showed the read. Left out in format 1, and where the request needs no tool. */
    read: flag.optional(),
    /** The expected and forbidden markers that were found. */
    markers: texts,
    /** Each file or folder that hooks write, and whether the request or the answer is in it. */
    auditLogs: z
      .object({ path: text, state: z.enum(['clean', 'holds-text', 'unread']) })
      .array()
      .optional(),
  });
  return {
    smoked: {
      format: z.number(),
      layer: z.literal('smoke'),
      platform: text,
      /** Tells one `--agent-command` from another. */
      name: text.optional(),
      /** Whose request it was. The request itself is not stored. */
      case: z.enum(['readme', 'custom']),
      /** With the program's resolved path. */
      agentCommand: text.optional(),
      /** Set when a saved log was classified, and nothing ran. */
      logFile: text.optional(),
      outputFile: text.optional(),
      sandbox: text.optional(),
      installedProvenance: provenance.optional(),
      expected,
      /** Left out when the agent was not found. */
      observed: observed.optional(),
    },
  };
}

export const SMOKE_RECORD = { kind: 'smoke', format: SMOKE_FORMAT, events: smokeEvents } satisfies RecordSchema;

/** Its parent is a failed smoke. */
export const RETIREMENT_RECORD = {
  kind: 'retirement',
  format,
  events: (z) => ({ retired: { format: z.number(), layer: z.literal('smoke'), reason: z.string() } }),
} satisfies RecordSchema;

export type SmokeEvent = EventOf<typeof SMOKE_RECORD> | EventOf<typeof RETIREMENT_RECORD>;
export type Smoked = Extract<SmokeEvent, { type: 'smoked' }>;
export type Retired = Extract<SmokeEvent, { type: 'retired' }>;
export type Expected = Smoked['expected'];
export type Observed = NonNullable<Smoked['observed']>;
export type AuditLog = NonNullable<Observed['auditLogs']>[number];
