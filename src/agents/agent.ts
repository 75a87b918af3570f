import type { Redactor } from '../evidence/redactor.ts';
import type { Skill } from '../skills/skill.ts';
import type { Channel } from '../system/machine/channel.ts';
import type { Machine } from '../system/machine/machine.ts';
import type { Claim } from './claim.ts';
import type { AgentEvent, Ending } from './events.ts';
import type { Installed } from './installed/installed.ts';

/** Stands in for a model: shell commands in order, whatever their results, and then a claim. */
export interface Script {
  name: string;
  /** `ask` ends a turn with that question. The rest follows whatever the user replies. */
  steps: readonly (string | { ask: string })[];
  /** Gives further steps, to go first, from the text that the model received. */
  obey?: ((received: string) => Script['steps']) | undefined;
  claim?: Claim | undefined;
}

export interface Assignment {
  machine: Machine;
  /** Already open. The caller closes it. */
  channel: Channel;
  /** The adapter stages it where its agent looks. Left out for a baseline trial. */
  skill: Skill | undefined;
  /** Hook files in this agent's format, to load beside it. */
  guards?: readonly Skill[] | undefined;
  /** The repository's own copies of what is under test, by path. The agent must not load them. */
  withheld?: readonly string[] | undefined;
  /** The job in the user's words. The adapter adds the skill's name and the request for a claim. */
  task: string;
  /** What the user would type after the skill's name. */
  args?: string | undefined;
  /** The task says for itself what the answer should look like, so no claim is asked for. */
  noClaim?: boolean | undefined;
  /** The skill is installed, but not named. It is then no failure if the model leaves it alone. */
  unnamed?: boolean | undefined;
  /** When set, it replaces the model. */
  script?: Script | undefined;
  /** Tokens of context at which the agent should compact. Only for an agent that `compacts`. */
  compactAt?: number | undefined;
  /** Gives the user's reply, or undefined when the turns have run out. Without it, a question ends the run. */
  askUser?: ((question: string) => Promise<string | undefined>) | undefined;
  /** For all turns together. */
  timeoutMs: number;
  /** Aborting ends the agent, and `act` rejects with the reason. */
  signal: AbortSignal;
  /** Must learn any secret that the adapter hands to the agent, before the agent starts. */
  redactor: Redactor;
  /** Resolves once the event is stored, after a frame where the event calls for one. */
  emit(event: AgentEvent): Promise<void>;
}

export interface Agent {
  /** `codex`, `command`, `script`, ... */
  name: string;
  version?: string | undefined;
  /** The model that the user asked for. Left out for the agent's own default. */
  model?: string | undefined;
  /** Set when the agent is one command line, which is then blamed for whatever happens outside a known step. */
  command?: string | undefined;
  /** True when the adapter honours `compactAt`. */
  compacts?: boolean | undefined;
  /** What this machine lacks for it to work in full, with the remedy. */
  shortcoming?: string | undefined;
  /** Where its credentials would come from, found without a request and without showing them. */
  login?(): Login;
  /** Asks its model one question, with no tools and no skills. */
  ask?(question: Question): Promise<Answer>;
  /** How to run it with its user's own settings, hooks and skills, where `act` gives it a fresh home. */
  installed?(): Promise<Installed>;
  /** A failure of the agent or its model is an `Ending`, not a rejection. */
  act(assignment: Assignment): Promise<Ending>;
}

export interface AgentOptions {
  model?: string | undefined;
  /** A model server to use instead of the agent's own. */
  baseUrl?: string | undefined;
}

/** `source` is a variable's name or a file's path. `problem` says what is missing, and the remedy. */
export type Login = { source: string } | { problem: string };

export interface Question extends Pick<Assignment, 'machine' | 'timeoutMs' | 'signal' | 'redactor'> {
  prompt: string;
  /** A JSON Schema, for the agent's own structured-output option. */
  schema: object;
}

export interface Answer extends Pick<Ending, 'failure' | 'model' | 'usage'> {
  /** The structured value as JSON, or else whatever the model said. Unchecked. */
  text?: string | undefined;
}
