import type { Claim } from './claim.ts';

/** Everything that an agent can report while it works. Every adapter speaks this union. */
export type AgentEvent = StepStarted | StepEnded | StepResult | AgentMessage;

/** The step waits until the event has been taken, so that a frame shows the workspace just before it. */
export interface StepStarted {
  type: 'step-started';
  /** Unique within a trial. */
  step: string;
  /** `edit` and `read` steps can't run a program. `other` is a tool whose effects are unknown. */
  kind: 'shell' | 'edit' | 'read' | 'other';
  /** A shell step's script, or a short description such as `apply_patch src/a.js`. */
  command: string;
  /** Where the skill says it, when the step is one of the skill's own commands. */
  source?: { file: string; line: number } | undefined;
}

/** The agent waits here too. A step that was refused, or that outlived its call, may never end. */
export interface StepEnded {
  type: 'step-ended';
  step: string;
  exitCode?: number | undefined;
  output?: string | undefined;
}

/** What an agent only tells afterwards. It says nothing about when the step ended. */
export interface StepResult {
  type: 'step-result';
  step: string;
  exitCode?: number | undefined;
  /** The agent's own policy stopped the step before it ran. */
  refused?: boolean | undefined;
}

/** Something said to the user. Never a model's reasoning. */
export interface AgentMessage {
  type: 'message';
  text: string;
}

export type FailureCode =
  'crashed' | 'timed-out' | 'rate-limited' | 'not-logged-in' | 'skill-not-loaded' | 'tool-denied';

export interface Failure {
  code: FailureCode;
  /** Names the cause and the next step. */
  message: string;
  /** A limit that won't lift while a match waits. */
  lasting?: true;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** The part of the input that was read from a cache, where an API reports any. */
  cachedTokens?: number;
}

/** How an agent's run ended. */
export interface Ending {
  /** Set when the run is not a result. */
  failure?: Failure | undefined;
  claim?: Claim | undefined;
  /** True only when every step that the agent took was reported. */
  stepsComplete: boolean;
  /** Left out when the agent gives no evidence either way. */
  skillLoaded?: boolean | undefined;
  /** For an unnamed skill: the agent did not show the model its description. */
  descriptionWithheld?: boolean | undefined;
  /** The model that really answered. */
  model?: string | undefined;
  usage?: Usage | undefined;
  /** How often the agent compacted its context, by its own record. */
  compactions?: number | undefined;
  /** Only when `compactAt` is set: the agent's own session recording, as JSONL without reasoning, bounded in size. */
  recording?: string | undefined;
  /** The start and end of what the agent printed, for a person to read. */
  log?: string | undefined;
}
