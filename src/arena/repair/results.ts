import { type Approver, type Decision, decisionOf } from '../../evidence/approval-events.ts';
import { lastOf, type RecordInfo, type Records } from '../../evidence/record.ts';
import { decodeExactly } from '../../evidence/text.ts';
import { readEvents } from '../../evidence/validate.ts';
import type { InstructionKind } from '../../skills/kinds/kind.ts';
import { CrashtestError } from '../../system/errors.ts';
import { isOlder } from '../judge/rejudge.ts';
import { TRIAL_RECORD } from '../record/events.ts';
import type { Outcome } from '../record/verdict.ts';
import { readMatch } from '../results/match.ts';
import { type Rejudged, rejudgeRecords, summariseRejudged } from '../results/todays-rules.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import { type Compared, compare, readOnce, readRematchRules } from './compare.ts';
import { DIAGNOSIS_RECORD, type Diagnosis, REPAIR_RECORD, type RepairOpened } from './record.ts';
import { readRounds } from './rounds.ts';

/** `cited` says in a few words what each cited event is, from the record. */
export type ShownDiagnosis = Diagnosis & { advice: true; cited: Record<number, string> };

export type DiagnosisResult = { id: string; kind: 'diagnosis' } & ShownDiagnosis;

export interface RepairResult
  extends Pick<RecordInfo, 'id' | 'state' | 'imported'>,
    Pick<RepairOpened, 'asked' | 'reasons' | 'unmended' | 'tryout'> {
  kind: 'repair';
  /** The trial or match that it repairs. */
  origin: string;
  status: Decision;
  skill: string;
  skillKind: InstructionKind;
  skillPath: string;
  skillEntry?: string | undefined;
  /** The snapshot's hash before the patch, and after it. */
  skillHash: string;
  patchedHash: string;
  author: RepairOpened['author'];
  diagnosis: ShownDiagnosis;
  patch: string;
  /** The SHA-256 of `patch`. */
  patchHash: string;
  notices: string[];
  approvedBy?: Approver | undefined;
  /** Whether it was written to the source skill. */
  applied: boolean;
  /** Whether approving it again would go on with its rematch. */
  resumable: boolean;
  /** `before` and `after` are the first pair in full. */
  comparison?: (Compared & { before: TrialResult; after: TrialResult | null }) | undefined;
  /** Where older rules judged the rematch. */
  rejudged?: Rejudged | undefined;
}

/** A repair by its own id, or the newest one of a trial or match. */
export function findRepair(store: Records, prefix: string, purpose: 'to-read' | 'to-change'): string {
  const named = store.find(prefix);
  const repair = named.kind === 'repair' ? named : store.children(named.id).findLast(({ kind }) => kind === 'repair');
  if (!repair) {
    throw new CrashtestError('not-a-repair', `${named.id} is a ${named.kind} with no repair.`, {
      next: `Propose one with \`crashtest repair ${named.id}\`.`,
    });
  }
  if (!repair.imported || purpose === 'to-read') return repair.id;
  throw new CrashtestError('imported-record', `${repair.id} was imported, so its approval is not yours.`, {
    next: `Save its patch with \`crashtest repair patch ${repair.id}\`, and propose that for a defeat of your own with --patch.`,
  });
}

/** The nearest repair among a record's parents. */
export function findRepairAbove(store: Records, id: string): string | undefined {
  const { parent } = store.find(id);
  if (!parent) return undefined;
  return store.find(parent).kind === 'repair' ? parent : findRepairAbove(store, parent);
}

export function readOpening(store: Records, id: string): RepairOpened {
  const opened = lastOf(readEvents(store, REPAIR_RECORD, id), 'repair-opened');
  if (!opened) throw incomplete(id);
  return opened;
}

export function readRepair(records: Records, id: string): RepairResult {
  const store: Records = {
    ...readOnce(records),
    find: (each) => records.find(each),
    children: (each) => records.children(each),
  };
  const events = readEvents(store, REPAIR_RECORD, id);
  const { skill, lost, author, diagnosis, notices, asked, reasons, unmended, tryout } = readOpening(store, id);
  const patchHash = lastOf(events, 'proposed')?.hash;
  if (!patchHash) throw incomplete(id);
  const compared = compare(store, id);
  const tested = lastOf(readEvents(store, TRIAL_RECORD, diagnosis.trial), 'trial-opened')?.skill;
  const pair = compared?.pairs[0];
  return {
    id,
    kind: 'repair',
    state: store.find(id).state,
    imported: store.find(id).imported,
    origin: store.find(id).parent ?? '',
    status: decisionOf(events),
    skill: skill.name,
    skillKind: tested?.kind ?? 'skill',
    skillPath: skill.path,
    skillEntry: tested?.entry,
    skillHash: skill.before,
    patchedHash: skill.after,
    author,
    diagnosis: shown(store, diagnosis),
    patch: decodeExactly(store.blob(patchHash)),
    patchHash,
    notices,
    asked,
    reasons,
    unmended,
    tryout,
    approvedBy: lastOf(events, 'approved')?.by,
    applied: store.children(id).some(({ kind }) => kind === 'apply'),
    resumable: isResumable(store, id),
    comparison: compared && {
      ...compared,
      before: readTrial(store, pair?.before ?? lost[0]?.id ?? ''),
      after: pair ? readTrial(store, pair.after) : null,
    },
    rejudged: compared && rejudgeRematch(store, id, compared),
  };
}

/** A rematch that was cut short, or has trials with no result. One that 0.1.0 began has no plan to go on with. */
export function isResumable(store: Records, id: string): boolean {
  const { state, imported } = store.find(id);
  const plan = lastOf(readEvents(store, REPAIR_RECORD, id), 'rematch-planned');
  if (imported || state === 'running' || !plan?.hash || isOlder(readRematchRules(store, id))) return false;
  return state !== 'finished' || Object.values(readRounds(store, id)).some(({ missing }) => missing > 0);
}

function rejudgeRematch(store: Records, id: string, { outcome, rounds }: Compared): Rejudged | undefined {
  if (!isOlder(readRematchRules(store, id))) return undefined;
  const today = rejudgeRecords(store);
  const listTrials = (records: Records): TrialResult[] =>
    Object.values(rounds).flatMap(({ match }) => (match ? readMatch(records, match).trials : []));
  return summariseRejudged(
    { outcome: (store.find(id).outcome as Outcome | null) ?? outcome, trials: listTrials(store) },
    { outcome: compare(today, id)?.outcome ?? outcome, trials: listTrials(today) },
  );
}

export function readDiagnosis(store: Records, id: string): DiagnosisResult {
  const event = lastOf(readEvents(store, DIAGNOSIS_RECORD, id), 'diagnosed');
  if (!event) throw incomplete(id);
  return { id, kind: 'diagnosis', ...shown(store, event.diagnosis) };
}

function shown(records: Records, diagnosis: Diagnosis): ShownDiagnosis {
  const events = readEvents(records, TRIAL_RECORD, diagnosis.trial);
  const { observedFailure, gap, retryAnalysis, suggestedChanges } = diagnosis;
  const cited = [observedFailure, gap, retryAnalysis, ...suggestedChanges]
    .flatMap((each) => each.events)
    .map((seq) => {
      const event = events[seq];
      return [
        seq,
        event?.type === 'step-started'
          ? event.command
          : seq === 0
            ? 'the task'
            : `the ${event?.type ?? 'missing event'}`,
      ];
    });
  return { ...diagnosis, advice: true, cited: Object.fromEntries(cited) };
}

function incomplete(id: string): CrashtestError {
  return new CrashtestError('record-incomplete', `${id} was interrupted before it held anything.`, {
    next: 'Run the command again.',
  });
}
