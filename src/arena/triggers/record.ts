import type { Usage } from '../../agents/events.ts';
import type { ClosedEvent } from '../../evidence/record.ts';
import type { Stop } from '../record/events.ts';
import type { Query } from './queries.ts';

/** One skill with one agent. */
export interface Pairing {
  skill: string;
  skillPath: string;
  skillHash: string;
  agent: string;
  subject: string;
  agentVersion?: string | undefined;
  baseUrl?: string | undefined;
}

export interface TriggersOpened {
  type: 'triggers-opened';
  format: number;
  source: string;
  sandbox: string;
  trialsPerQuery: number;
  pairings: (Pairing & { queries: Query[] })[];
  notices: string[];
}

/** One run of an agent on one query. */
export interface QueryTrial {
  /** Null when the agent's record doesn't show it either way. */
  loaded: boolean | null;
  /** A load that came before it still counts. */
  error?: { code: string; message: string; lasting?: true } | undefined;
  descriptionWithheld?: boolean | undefined;
  model?: string | undefined;
  usage?: Usage | undefined;
  /** Its first steps and its last message, shortened. */
  steps: string[];
  said?: string | undefined;
}

export type TriggersEvent =
  | TriggersOpened
  /** `pairing` and `query` are positions in the opening event. One that was `retried` doesn't count. */
  | { type: 'query-tried'; pairing: number; query: number; retried: boolean; trial: QueryTrial }
  | ({ type: 'triggers-stopped' } & Stop)
  | ClosedEvent;
