import { approvalEvents } from '../evidence/approval-events.ts';
import type { EventOf, RecordSchema, Zod } from '../evidence/record.ts';
import { actionSchema } from './plan/schema.ts';
import { SEVERITIES } from './review/labels.ts';

export const JOURNEY_FORMAT = 2;

/** A pending proposal whose bytes are the plan as JSON. An edit is a new plan, which supersedes a pending one. */
export const PLAN_KIND = 'journey-plan';
/** One run or replay. Its parent is the approved plan. */
export const RUN_KIND = 'journey';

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
  /** What a model is shown. */
  elements: PageElement[];
  /** The visible elements that the step's expectations ask about, by `keyOf`. A page of 0.1.0 has only `elements`. */
  found?: Record<string, PageElement[]> | undefined;
  /** The same, if what is transparent above or below the window were to fade in. Left out if there is none. */
  fadedIn?: Pick<PageState, 'text' | 'found'> | undefined;
  /** The page was too big to keep whole, or a mask covers sought words, so not finding something proves nothing. */
  cut: boolean;
}

export type RunStatus =
  'queued' | 'running' | 'passed' | 'failed' | 'blocked' | 'inconclusive' | 'cancelled' | 'timed_out' | 'error';

const modelAsked = (z: Zod) => ({
  phase: z.enum(['planner', 'executor', 'evaluator']),
  via: z.string(),
  model: z.string().optional(),
  /** Left out when the server reports none. `input` includes `cached`. */
  tokens: z.record(z.enum(['input', 'cached', 'output', 'total']), z.number()).optional(),
});

export const PLAN_RECORD = {
  kind: PLAN_KIND,
  format: JOURNEY_FORMAT,
  events: (z) => ({
    'plan-opened': {
      format: z.number(),
      author: z.enum(['model', 'user']),
      /** The planner was a script. */
      simulated: z.boolean(),
      /** The plan that this one is an edit of. */
      edits: z.string().optional(),
    },
    'model-asked': modelAsked(z),
    ...approvalEvents(z),
  }),
} satisfies RecordSchema;

export type PlanEvent = EventOf<typeof PLAN_RECORD>;
export type PlanOpened = Extract<PlanEvent, { type: 'plan-opened' }>;
export type ModelAsked = Extract<PlanEvent, { type: 'model-asked' }>;
export type Phase = ModelAsked['phase'];
export type Tokens = NonNullable<ModelAsked['tokens']>;

function runEvents(z: Zod) {
  const [text, texts, number, flag] = [z.string(), z.string().array(), z.number(), z.boolean()];
  const status = z.enum(['pass', 'fail', 'blocked', 'inconclusive']);
  const finding = z.object({
    title: text,
    severity: z.enum(SEVERITIES),
    confidence: number,
    expectedResult: text,
    actualResult: text,
    reproductionSteps: texts,
    /** Ids of this run's actions, each of which has a screenshot. */
    evidenceReferences: texts,
    lastSuccessfulStep: text.nullable(),
    suggestedNextTest: text,
  });
  const checkpoints = z.object({ stepId: text, status, reason: text, evidence: texts }).array();
  return {
    'journey-opened': {
      format: number,
      planHash: text,
      /** In a replay, no model acts. */
      mode: z.enum(['run', 'replay']),
      /** Where this run started, which may not be the plan's URL. */
      url: text,
      /** The run whose actions were replayed. */
      replays: text.optional(),
      /** Its model was a script. */
      simulated: flag,
      login: flag,
      allowLocal: flag,
    },
    'browser-opened': {},
    'step-started': { stepId: text },
    /** Captured evidence. No model wrote any of it but the choice of action. */
    acted: {
      /** `a1`, `a2`, ...: what verdicts and findings cite. */
      id: text,
      sequence: number,
      /** Null for opening the URL. */
      stepId: text.nullable(),
      actionType: z.union([z.enum(['open', 'observe']), ...actionSchema.options.map(({ shape }) => shape.do)]),
      /** Without typed values. */
      description: text,
      /** What a replay does again. Secrets are placeholders. */
      action: actionSchema.optional(),
      by: z.enum(['plan', 'model', 'recording', 'code']),
      /** Why the attempt failed. */
      error: text.optional(),
      /** The page afterwards, with at most 8,000 characters of its text. */
      observation: z.object({ url: text, text }),
      /** The blob of the `PageState`, as JSON. */
      page: text,
      /** The blob of the PNG, so also its SHA-256. */
      screenshot: text,
    },
    'step-ended': {
      stepId: text,
      /**
       * `stuck`: an action could not be done. `unscripted`: it has no actions, and there is no model to choose any.
       * `blocked`: an action would have paid, and the step is not marked.
       */
      how: z.enum(['done', 'stopped', 'stuck', 'unscripted', 'blocked']),
      problem: text.optional(),
      /** The action whose page the step is judged by. */
      evidence: text,
    },
    'model-asked': modelAsked(z),
    /** `refused` lists the off-host requests that were aborted. */
    'browser-closed': { refused: texts },
    /** What the evaluator answers. It counts only for the checkpoints that code left open. */
    'opinion-given': { opinion: z.object({ summary: text, checkpoints, finding: finding.nullable() }) },
    /** The evaluator failed, but code had already decided. */
    'opinion-missing': { message: text },
    judged: { status },
    /** The run did not finish, so it is never judged. */
    'journey-stopped': { status: z.enum(['cancelled', 'timed_out', 'error']), code: text, message: text },
  };
}

export const RUN_RECORD = { kind: RUN_KIND, format: JOURNEY_FORMAT, events: runEvents } satisfies RecordSchema;

export type RunEvent = EventOf<typeof RUN_RECORD>;
export type RunOpened = Extract<RunEvent, { type: 'journey-opened' }>;
export type ActionRecord = Omit<Extract<RunEvent, { type: 'acted' }>, 'type'>;
export type StepEnded = Extract<RunEvent, { type: 'step-ended' }>;
export type Verdict = Extract<RunEvent, { type: 'judged' }>['status'];
export type Opinion = Extract<RunEvent, { type: 'opinion-given' }>['opinion'];
export type Finding = NonNullable<Opinion['finding']>;
