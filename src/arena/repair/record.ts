import type { ApprovalEvent } from '../../evidence/approval-events.ts';
import type { ClosedEvent } from '../../evidence/record.ts';
import type { Author } from './advice/advisor.ts';

/** A statement, with the positions in the trial's record of the events that bear it out. */
export interface Cited {
  text: string;
  events: number[];
}

/** Why a trial was lost. It is no part of the verdict. */
export interface Diagnosis {
  trial: string;
  author: Author | { by: 'evidence' };
  observedFailure: Cited;
  gap: Cited;
  retryAnalysis: Cited;
  suggestedChanges: Cited[];
}

export type DiagnosisEvent = { type: 'diagnosed'; format: number; diagnosis: Diagnosis } | ClosedEvent;

/** A record, pinned to the hash of its last event. */
export interface Link {
  id: string;
  head: string;
}

export interface RepairOpened {
  type: 'repair-opened';
  format: number;
  /** `before` and `after` are snapshots' hashes. */
  skill: { name: string; path: string; before: string; after: string };
  /** The defeats to be played again, one for each card and agent. */
  lost: Link[];
  /** One victory for each card and agent that the skill always won in the same match. */
  won: Link[];
  author: Author | { by: 'evidence' | 'user' };
  diagnosis: Diagnosis;
  notices: string[];
}

/** In order: the lost trials again, the same cards on seeds that the skill never met, and the cards that it had won. */
export const ROUNDS = ['same', 'fresh', 'regression'] as const;

export type Round = (typeof ROUNDS)[number];

export type RepairEvent =
  | RepairOpened
  | ApprovalEvent
  | { type: 'rematch-planned'; trials: Record<Round, number> }
  | ({ type: 'round-ended'; round: Round } & Link)
  | ClosedEvent;

/** Its record's parent is the repair. */
export type ApplyEvent =
  { type: 'applied'; format: number; patchHash: string; path: string; files: string[] } | ClosedEvent;
