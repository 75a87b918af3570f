import type * as z from 'zod';
import type { Approver, Decision } from '../evidence/approval-events.ts';
import type { RecordInfo, RecordState } from '../evidence/record.ts';
import type { Asked } from '../models/ask.ts';
import type { Computer } from '../models/computer.ts';
import type { Expectation, Plan, Step } from './plan/schema.ts';
import type { ActionRecord, Finding, Phase, RunEvent, RunOpened, RunStatus, Tokens, Verdict } from './record.ts';

export interface ModelQuestion<T> {
  phase: Phase;
  /** The answer must pass this. The evaluator's is an `Opinion`. */
  schema: z.ZodType<T>;
  prompt: string;
  /** PNG screenshots, for the routes that take images. */
  images?: Uint8Array[] | undefined;
  /** For the evaluator: the checkpoints that it must judge, each with the action that observed it. */
  open?: { stepId: string; evidence: string }[] | undefined;
  signal: AbortSignal;
}

/** `createModel` in `model.ts` gives a real one. */
export interface JourneyModel {
  /** Its answers are a script's. */
  simulated: boolean;
  ask<T>(question: ModelQuestion<T>): Promise<Pick<Asked<T>, 'value' | 'via' | 'model' | 'usage'>>;
  /** If there is one, it acts in place of `ask`. Each call starts a conversation. */
  computer?: (() => Computer) | undefined;
}

export interface PlanResult extends Pick<RecordInfo, 'id' | 'state'> {
  kind: 'journey-plan';
  decision: Decision;
  approvedBy?: Approver | undefined;
  planHash: string;
  plan: Plan;
  author: 'model' | 'user';
  simulated: boolean;
  edits?: string | undefined;
  tokens: Tokens;
  /** Oldest first. */
  runs: { id: string; state: RecordState; outcome: string | null }[];
}

export interface CheckResult {
  expectation: Expectation;
  /** Such as `the text "£4.95" is visible`. */
  description: string;
  /** Null when the page was too big to tell. */
  holds: boolean | null;
}

export interface Judgement {
  status: Verdict;
  by: 'code' | 'model';
  reason: string;
  /** Ids of this run's actions. */
  evidence: string[];
}

export interface StepResult extends Pick<Step, 'id' | 'instruction' | 'checkpoint'> {
  state: 'not-reached' | 'started' | 'done' | 'stopped' | 'stuck' | 'unscripted' | 'blocked';
  /** Ids. */
  actions: string[];
  checks: CheckResult[];
  /** Every checkpoint that was reached has one, and so has any other step that ended the run. */
  judgement?: Judgement | undefined;
}

export interface Evaluation {
  /** The start of the criterion's SHA-256. */
  criterionId: string;
  status: Verdict;
  /** `model` if the status rests on any judgement of a model's. */
  by: 'code' | 'model';
  summary: string;
  evidence: string[];
  /** There exactly when the status is `fail`. */
  finding?: Finding | undefined;
  findingBy?: 'code' | 'model' | undefined;
  /** The evaluator's own summary. */
  modelSummary?: string | undefined;
  /** Why the evaluator drafted no finding. */
  modelProblem?: string | undefined;
}

export interface RunResult extends Omit<RunOpened, 'type' | 'format'>, Pick<RecordInfo, 'id' | 'state' | 'createdAt'> {
  kind: 'journey';
  status: RunStatus;
  planId: string;
  plan: Plan;
  /** It ran on another URL than the plan's. */
  urlChanged: boolean;
  steps: StepResult[];
  actions: (ActionRecord & { timestamp: string })[];
  /** Only a run that finished has one. */
  evaluation?: Evaluation | undefined;
  error?: { code: string; message: string } | undefined;
  refused: string[];
  tokens: Record<Phase, Tokens>;
  models: { phase: Phase; via: string; model?: string | undefined }[];
  durationMs: number;
}

export interface RunOptions {
  /** Without one, only written or recorded actions are done, and only code judges. */
  model?: JourneyModel | undefined;
  /** Start here instead of at the plan's URL. The record says so. */
  url?: string | undefined;
  allowLocal?: boolean | undefined;
  /** A Playwright storage state. */
  login?: Login | undefined;
  /** The values of the plan's secrets, by name. */
  secrets?: Readonly<Record<string, string>> | undefined;
  /** Aborting cancels the run. If the reason is a `CrashtestError` whose code isn't `cancelled`, it ends as that error. */
  signal?: AbortSignal | undefined;
  /** At most, and by default, five minutes. */
  timeoutMs?: number | undefined;
  /** Given the browser's cookies and local storage, once every step has been done and nothing has failed. */
  onLogin?: ((login: Login) => void) | undefined;
  /** Called with each event once it is stored. */
  onEvent?: ((event: RunEvent) => void) | undefined;
}

export type Login = Exclude<import('playwright-core').BrowserContextOptions['storageState'], string | undefined>;

/** Bad input throws before there is a record. After that, whatever goes wrong is in the result. */
export interface StartedRun {
  id: string;
  finished: Promise<RunResult>;
}
