import type { ApprovalEvent } from '../evidence/approval-events.ts';
import type { ClosedEvent } from '../evidence/record.ts';
import { CrashtestError } from '../system/errors.ts';
import type { Action } from './plan/schema.ts';

export const JOURNEY_FORMAT = 1;

/** A pending proposal whose bytes are the plan as JSON. An edit is a new plan, which supersedes a pending one. */
export const PLAN_KIND = 'journey-plan';
/** One run or replay. Its parent is the approved plan. */
export const RUN_KIND = 'journey';

export type Phase = 'planner' | 'executor' | 'evaluator';

/** `input` includes `cached`. */
export interface Tokens {
  input: number;
  cached: number;
  output: number;
  total: number;
}

export interface ModelAsked {
  type: 'model-asked';
  phase: Phase;
  via: string;
  model?: string | undefined;
  /** Left out when the server reports none. */
  tokens?: Tokens | undefined;
}

export interface PlanOpened {
  type: 'plan-opened';
  format: number;
  author: 'model' | 'user';
  /** The planner was a script. */
  simulated: boolean;
  /** The plan that this one is an edit of. */
  edits?: string | undefined;
}

export type PlanEvent = PlanOpened | ModelAsked | ApprovalEvent | ClosedEvent;

export interface RunOpened {
  type: 'journey-opened';
  format: number;
  planHash: string;
  /** In a replay, no model acts. */
  mode: 'run' | 'replay';
  /** Where this run started, which may not be the plan's URL. */
  url: string;
  /** The run whose actions were replayed. */
  replays?: string | undefined;
  /** Its model was a script. */
  simulated: boolean;
  login: boolean;
  allowLocal: boolean;
}

/** A node of the accessibility tree. */
export interface PageElement {
  role: string;
  name: string;
  /** All the text inside it. */
  text: string;
  value?: string | undefined;
  checked?: boolean | undefined;
  disabled?: boolean | undefined;
}

/** All that code judges a page by. */
export interface PageState {
  url: string;
  text: string;
  elements: PageElement[];
  /** The page was too big to keep whole, or a mask covers sought words, so not finding something proves nothing. */
  cut: boolean;
}

/** Captured evidence. No model wrote any of it but the choice of action. */
export interface ActionRecord {
  /** `a1`, `a2`, ...: what verdicts and findings cite. */
  id: string;
  sequence: number;
  /** Null for opening the URL. */
  stepId: string | null;
  actionType: Action['do'] | 'open' | 'observe';
  /** Without typed values. */
  description: string;
  /** What a replay does again. Secrets are placeholders. */
  action?: Action | undefined;
  by: 'plan' | 'model' | 'recording' | 'code';
  /** Why the attempt failed. */
  error?: string | undefined;
  /** The page afterwards, with at most 8,000 characters of its text. */
  observation: { url: string; text: string };
  /** The blob of the `PageState`, as JSON. */
  page: string;
  /** The blob of the PNG, so also its SHA-256. */
  screenshot: string;
}

export interface StepEnded {
  type: 'step-ended';
  stepId: string;
  /** `stuck`: an action could not be done. `unscripted`: it has no actions, and there is no model to choose any. */
  how: 'done' | 'stopped' | 'stuck' | 'unscripted';
  problem?: string | undefined;
  /** The action whose page the step is judged by. */
  evidence: string;
}

export type Verdict = 'pass' | 'fail' | 'blocked' | 'inconclusive';

export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;

export interface Finding {
  title: string;
  severity: (typeof SEVERITIES)[number];
  confidence: number;
  expectedResult: string;
  actualResult: string;
  reproductionSteps: string[];
  /** Ids of this run's actions, each of which has a screenshot. */
  evidenceReferences: string[];
  lastSuccessfulStep: string | null;
  suggestedNextTest: string;
}

/** What the evaluator answers. It is opinion, and counts only for the checkpoints that code left open. */
export interface Opinion {
  summary: string;
  checkpoints: { stepId: string; status: Verdict; reason: string; evidence: string[] }[];
  finding: Finding | null;
}

export type RunStatus =
  'queued' | 'running' | 'passed' | 'failed' | 'blocked' | 'inconclusive' | 'cancelled' | 'timed_out' | 'error';

export type RunEvent =
  | RunOpened
  | { type: 'browser-opened' }
  | { type: 'step-started'; stepId: string }
  | ({ type: 'acted' } & ActionRecord)
  | StepEnded
  | ModelAsked
  /** `refused` lists the off-host requests that were aborted. */
  | { type: 'browser-closed'; refused: string[] }
  | { type: 'opinion-given'; opinion: Opinion }
  /** The evaluator failed, but code had already decided. */
  | { type: 'opinion-missing'; message: string }
  | { type: 'judged'; status: Verdict }
  /** The run did not finish, so it is never judged. */
  | { type: 'journey-stopped'; status: 'cancelled' | 'timed_out' | 'error'; code: string; message: string }
  | ClosedEvent;

export function checkFormat(format: number): void {
  if (format <= JOURNEY_FORMAT) return;
  throw new CrashtestError('record-too-new', `This journey has format ${format}, from a newer Crashtest.`, {
    next: 'Upgrade Crashtest to read it.',
  });
}
