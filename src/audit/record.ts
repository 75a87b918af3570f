import {
  allOf,
  type EventOf,
  lastOf,
  type RecordInfo,
  type RecordSchema,
  type RecordState,
  type Records,
} from '../evidence/record.ts';
import { readEvents } from '../evidence/validate.ts';
import { CrashtestError } from '../system/errors.ts';
import { recordingFacts } from './judge/facts.ts';
import { judgeRecording, type RecordingResult } from './judge/judge.ts';
import { OUTCOMES, type Outcome, type Status, worstAcross, worstWithin } from './judge/status.ts';

/** In 2, a doubt may have a `beganRow`. A judge of format 1 would ignore it, and give another verdict. */
export const AUDIT_FORMAT = 2;

export const AUDIT_RECORD = {
  kind: 'audit',
  format: AUDIT_FORMAT,
  events: (z) => ({
    'audit-opened': {
      format: z.number(),
      /** The version of Crashtest that read the recordings. */
      evaluator: z.string(),
      basis: z.enum(['derived', 'reviewed']),
      allowMixed: z.boolean(),
      /** Files in the folders that are no recordings. */
      skipped: z.string().array().optional(),
      trial: z.string().optional(),
      /** The trial's model was a script. */
      simulated: z.boolean().optional(),
    },
    'recording-audited': { facts: recordingFacts(z), status: z.enum(Object.keys(OUTCOMES) as Status[]) },
  }),
} satisfies RecordSchema;

export type AuditEvent = EventOf<typeof AUDIT_RECORD>;
export type AuditOpened = Extract<AuditEvent, { type: 'audit-opened' }>;

export interface SkillSummary {
  name: string;
  recordings: number;
  windows: Record<Outcome, number>;
}

export interface AuditResult extends Omit<AuditOpened, 'type' | 'format'>, Pick<RecordInfo, 'id' | 'state'> {
  kind: 'audit';
  status: Status;
  skills: SkillSummary[];
  recordings: RecordingResult[];
}

function perSkill(recordings: readonly RecordingResult[]): SkillSummary[] {
  const skills = new Map<string, SkillSummary>();
  for (const { windows } of recordings) {
    const counted = new Set<string>();
    for (const { requirements } of windows) {
      for (const name of new Set(requirements.map(({ skill }) => skill))) {
        const none = { pass: 0, fail: 0, inconclusive: 0, 'not-applicable': 0 };
        const summary = skills.get(name) ?? { name, recordings: 0, windows: none };
        const own = requirements.flatMap(({ skill, status }) => (skill === name ? status : []));
        summary.windows[OUTCOMES[worstWithin(own)]] += 1;
        if (!counted.has(name)) summary.recordings += 1;
        counted.add(name);
        skills.set(name, summary);
      }
    }
  }
  return [...skills.values()].sort((a, b) => b.windows.fail - a.windows.fail || (a.name < b.name ? -1 : 1));
}

export function summarise(id: string, state: RecordState, events: readonly AuditEvent[]): AuditResult {
  const opened = lastOf(events, 'audit-opened');
  if (!opened) throw new CrashtestError('record-damaged', 'The audit has no start.', { next: 'Run it again.' });
  const { type, format, ...settings } = opened;
  const recordings = allOf(events, 'recording-audited').map(({ facts }) => judgeRecording(facts, opened.allowMixed));
  const status = worstAcross(recordings.map((recording) => recording.status));
  return { id, kind: 'audit', state, status, ...settings, skills: perSkill(recordings), recordings };
}

export function readAudit(records: Records, id: string): AuditResult {
  return summarise(id, records.find(id).state, readEvents(records, AUDIT_RECORD, id));
}
