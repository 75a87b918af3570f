import type { TraceEvent } from '../../agents/installed/installed.ts';
import type { ClosedEvent } from '../../evidence/record.ts';
import type { Provenance } from '../record.ts';

export interface Expected {
  /** Each must fire: an event such as `PreToolUse`, or Claude Code's `PreToolUse:Bash`. */
  hooks: string[];
  /** Each must be loaded before the first tool call. */
  skills: string[];
  /** Each must be in the final message. */
  markers: string[];
  /** None may be in the final message. */
  forbidden?: string[] | undefined;
  allowDenials: boolean;
  toolCall: boolean;
}

/** A file or folder that hooks write, and whether the request or the answer is in it. */
export interface AuditLog {
  path: string;
  state: 'clean' | 'holds-text' | 'unread';
}

/** What a run showed, with none of its words. */
export interface Observed {
  exitCode: number | null;
  timedOut: boolean;
  events?: TraceEvent[] | undefined;
  /** Codes of what the diagnostic lines showed. */
  errors: string[];
  /** Codes of what the agent said that it could not do. */
  complaints: string[];
  answered: boolean;
  /** The expected and forbidden markers that were found. */
  markers: string[];
  auditLogs?: AuditLog[] | undefined;
}

export interface Smoked {
  type: 'smoked';
  format: number;
  layer: 'smoke';
  platform: string;
  /** Whose request it was. The request itself is not stored. */
  case: 'readme' | 'custom';
  /** With the program's resolved path. */
  agentCommand?: string | undefined;
  /** Set when a saved log was classified, and nothing ran. */
  logFile?: string | undefined;
  outputFile?: string | undefined;
  sandbox?: string | undefined;
  installedProvenance?: Provenance | undefined;
  expected: Expected;
  /** Left out when the agent was not found. */
  observed?: Observed | undefined;
}

/** The only event of a `retirement`, whose parent is a failed smoke. */
export interface Retired {
  type: 'retired';
  format: number;
  layer: 'smoke';
  reason: string;
}

export type SmokeEvent = Smoked | Retired | ClosedEvent;
