import type { Includes } from '../../skills/sieve.ts';
import type { Isolation } from '../../system/sandbox/choose.ts';
import type { CardChoice } from '../cards/select.ts';
import type { Shard } from '../record/events.ts';
import type { TrialResult } from '../results/trial.ts';

export interface MatchOptions extends CardChoice, Includes {
  /** A skill's folder or `SKILL.md`, a folder of skills, a zip or a git URL. */
  source: string;
  /** The names of the skills to run. Default: all in the source. */
  skills?: readonly string[] | undefined;
  /** Each a name, or `name:model`. Default: the dummy. */
  agents?: readonly string[] | undefined;
  agentCommand?: string | undefined;
  model?: string | undefined;
  baseUrl?: string | undefined;
  /** One of the cards' scripts, to stand in for the model. */
  script?: string | undefined;
  /** Takes the tasks from each skill's `evals/evals.json`, or from this file. */
  evals?: boolean | string | undefined;
  /** The evals to run. Default: all. */
  evalIds?: readonly string[] | undefined;
  /** Who grades their expectations: `via`, `via:model` or `none`. Default: a real Codex or Claude Code, its own. */
  grader?: string | undefined;
  graderBaseUrl?: string | undefined;
  trials?: number | undefined;
  /** Also runs the same seeds with no skill. */
  baseline?: boolean | undefined;
  /** Also runs the same seeds with no fault. */
  control?: boolean | undefined;
  /** Spares the dummy's play of each card that an agent won, so no rescue is reported. */
  skipRescues?: boolean | undefined;
  /** The first trial's seed. Further trials count up from it. */
  seed?: number | undefined;
  /** Plays only this share of the trials. */
  shard?: Shard | undefined;
  jobs?: number | undefined;
  /** No trial starts once the match has used this many tokens, in and out. */
  maxTokens?: number | undefined;
  /** How often a rate-limited trial is tried again. Default 2. */
  retries?: number | undefined;
  /** Seconds for an agent's run, or for one command of the dummy's. */
  timeout?: number | undefined;
  /** Seconds for one of the judge's test runs. */
  testTimeout?: number | undefined;
  args?: string | undefined;
  /** The names of variables to pass in. */
  env?: readonly string[] | undefined;
  /** Paths to make readable inside the sandbox. */
  expose?: readonly string[] | undefined;
  /** Hosts that an agent may reach beside its model. */
  allowHosts?: readonly string[] | undefined;
  isolation?: Isolation | undefined;
  /** Leaves any `crashtest.yaml` unread. */
  ignoreProject?: boolean | undefined;
  keep?: boolean | undefined;
  /** The store's folder. Default: `CRASHTEST_HOME`, or the user's data folder. */
  home?: string | undefined;
  /** Aborting ends the trials in progress. The match is returned with those that had finished. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export type Progress =
  | { type: 'preparing'; what: string }
  | { type: 'started'; id: string; planned: number; notices: readonly string[] }
  | { type: 'notice'; message: string }
  | { type: 'trial-started'; id: string; label: string }
  | { type: 'step'; id: string; command: string }
  | { type: 'backing-off'; id: string; label: string; waitMs: number }
  | { type: 'trial-ended'; id: string; label: string; trial: TrialResult };
