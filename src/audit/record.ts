import { allOf, lastOf } from '../evidence/events.ts';
import type { ClosedEvent, RecordState, Records } from '../evidence/record.ts';
import { CrashtestError } from '../system/errors.ts';
import type { RecordingFacts } from './judge/facts.ts';
import { judgeRecording, type RecordingResult } from './judge/judge.ts';
import { OUTCOMES, type Outcome, type Status, worstAcross, worstWithin } from './judge/status.ts';

export const AUDIT_FORMAT = 1;

export interface AuditOpened {
  type: 'audit-opened';
  format: number;
  /** The version of Crashtest that read the recordings. */
  evaluator: string;
  basis: 'derived' | 'reviewed';
  allowMixed: boolean;
  trial?: string | undefined;
  /** The trial's model was a script. */
  simulated?: boolean | undefined;
}

export type AuditEvent =
  AuditOpened | { type: 'recording-audited'; facts: RecordingFacts; status: Status } | ClosedEvent;

export interface SkillSummary {
  name: string;
  recordings: number;
  windows: Record<Outcome, number>;
}

export interface AuditResult extends Omit<AuditOpened, 'type' | 'format'> {
  id: string;
  kind: 'audit';
  state: RecordState;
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
  if (format > AUDIT_FORMAT) {
    throw new CrashtestError('record-too-new', `This audit has format ${format}, from a newer Crashtest.`, {
      next: 'Upgrade Crashtest to read it.',
    });
  }
  const recordings = allOf(events, 'recording-audited').map(({ facts }) => judgeRecording(facts, opened.allowMixed));
  const status = worstAcross(recordings.map((recording) => recording.status));
  return { id, kind: 'audit', state, status, ...settings, skills: perSkill(recordings), recordings };
}

export function readAudit(records: Records, id: string): AuditResult {
  const events = records.events<AuditEvent>(id).map(({ body }) => body);
  return summarise(id, records.find(id).state, events);
}
