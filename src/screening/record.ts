import * as z from 'zod';
import type { EventOf, RecordSchema } from '../evidence/record.ts';
import { CrashtestError } from '../system/errors.ts';

export const FORMAT = 1;

/** The four layers of evidence. None stands in for another. */
export const LAYERS = ['pressure-test', 'smoke', 'blind-screening', 'manual-acceptance'] as const;
export type Layer = (typeof LAYERS)[number];

/** An id is stored and shown, so it has no room for prose. */
export const publicId = z.string().regex(/^(?!.*(credential|password|secret|token|api-key))[a-z0-9][a-z0-9._-]{0,63}$/);
export const sha256Hex = z.string().regex(/^[0-9a-f]{64}$/);
export const utcTime = z.iso.datetime({ offset: true }).regex(/(Z|\+00:00)$/);
export const gitHead = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64}|unknown)$/);
export const dirtyState = z.enum(['clean', 'dirty', 'unknown']);
export const mark = z.enum(['pass', 'fail']);

export const provenance = z.strictObject({
  platform: publicId,
  agentVersion: z.string().max(64).optional(),
  /** Covers the version and the parts. Evidence counts towards a release only for the same hash. */
  hash: sha256Hex,
  parts: z.record(z.string().max(64), sha256Hex),
  skill: z.strictObject({ name: z.string().max(256), hash: sha256Hex }).optional(),
  installState: z
    .strictObject({ platform: publicId, installedAt: utcTime, sourceHead: gitHead, sourceDirtyState: dirtyState })
    .optional(),
});
export type Provenance = z.infer<typeof provenance>;

/** Each of these is an error of the machinery, and says nothing about behaviour. */
export const TRIAL_ERRORS = [
  'not-evaluated',
  'subject-timeout',
  'subject-process-failure',
  'subject-empty-response',
  'evaluator-timeout',
  'evaluator-process-failure',
  'invalid-evaluator-output',
] as const;
export type TrialError = (typeof TRIAL_ERRORS)[number];

const ending = z.strictObject({ exitCode: z.int().nullable(), timedOut: z.boolean() });
export type Ending = z.infer<typeof ending>;
export const NOT_RUN: Ending = { exitCode: null, timedOut: false };

/** The allow-list: all that is ever stored about one trial of a sealed case. */
export const trialRecord = z
  .strictObject({
    caseId: publicId,
    caseHash: sha256Hex,
    suiteDigest: sha256Hex,
    source: z.string().min(1),
    version: z.iso.date(),
    installedProvenance: provenance,
    mode: z.enum(['blind-behavior', 'no-skill-baseline', 'pressure-test', 'manual-acceptance']),
    verdict: z.enum(['pass', 'fail', 'inconclusive']),
    dimensions: z.record(publicId, mark),
    reason: z.union([
      z.enum(TRIAL_ERRORS),
      z.templateLiteral([z.enum(['checks', 'evaluator', 'person']), '-confirmed-', mark]),
    ]),
    process: z.strictObject({ subject: ending, evaluator: ending }),
  })
  .refine(({ verdict, dimensions, reason }) => {
    const marks = Object.values(dimensions);
    if (verdict === 'inconclusive') return marks.length === 0 && !reason.includes('-confirmed-');
    return marks.length > 0 && verdict === verdictOf(dimensions) && reason.endsWith(`-confirmed-${verdict}`);
  });
export type TrialRecord = z.infer<typeof trialRecord>;
export type Verdict = TrialRecord['verdict'];
export type Dimensions = TrialRecord['dimensions'];

export function verdictOf(dimensions: Record<string, string>): 'pass' | 'fail' {
  return Object.values(dimensions).every((each) => each === 'pass') ? 'pass' : 'fail';
}

/** A failure outranks whatever could not be told, and that outranks a pass. With nothing, nothing can be told. */
export function worstOf(statuses: readonly string[]): Verdict {
  if (statuses.includes('fail')) return 'fail';
  return statuses.length > 0 && statuses.every((status) => status === 'pass') ? 'pass' : 'inconclusive';
}

export const SCREENING_RECORD = {
  kind: 'screening',
  format: FORMAT,
  events: () => ({
    'screening-opened': {
      format: z.number(),
      layer: z.enum(LAYERS).exclude(['smoke']),
      platform: z.string(),
      /** Tells one `--agent-command` from another. A run of 0.1.0 has none. */
      name: z.string().optional(),
      /** Left out when a person ran the agent. */
      sandbox: z.string().optional(),
      /** `checks`, `command`, `model via <route>` or `person <user name>`. */
      evaluator: z.string(),
      /** Baseline trials are not counted. */
      planned: z.number(),
      /** What `--resume` needs. A run of 0.1.0, or a person's, has none. */
      plan: z
        .object({
          cases: z.object({ caseId: z.string(), caseHash: z.string() }).array(),
          trials: z.number(),
          baseline: z.boolean(),
          /** A hash of the models and commands, whose text may be private. */
          setup: z.string(),
        })
        .optional(),
    },
    reopened: {},
    'case-screened': { record: trialRecord },
  }),
} satisfies RecordSchema;

export type ScreeningEvent = EventOf<typeof SCREENING_RECORD>;
export type ScreeningOpened = Extract<ScreeningEvent, { type: 'screening-opened' }>;

export function checkFormat(opened: { format: number } | undefined, id: string, newest = FORMAT): asserts opened {
  if (!opened) throw new CrashtestError('record-empty', `Record ${id} holds no result.`, { next: 'Run it again.' });
  if (opened.format <= newest) return;
  throw new CrashtestError('record-too-new', `Record ${id} has format ${opened.format}, from a newer Crashtest.`, {
    next: 'Upgrade Crashtest.',
  });
}
