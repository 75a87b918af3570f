import type { Includes } from '../../skills/file-filter.ts';
import type { ReplyChoice } from '../cards/replies.ts';
import type { CardChoice } from '../cards/select.ts';
import type { Values } from '../players/player.ts';
import type { Shard } from '../record/match.ts';
import type { FailOn } from '../results/findings.ts';
import type { TrialResult } from '../results/trial.ts';
import type { TrialProgress } from '../trial/trial.ts';
import type { SandboxOptions } from '../workspace/host.ts';
import type { Exclude } from './exclude.ts';

export interface PlayerChoice {
  /** Each a name, or `name:model`. Default: the dummy. */
  agents?: readonly string[] | undefined;
  agentCommand?: string | undefined;
  model?: string | undefined;
  baseUrl?: string | undefined;
  /** One of the cards' scripts, to stand in for the model. */
  script?: string | undefined;
}

export interface EvalChoice {
  /** Takes the tasks from each skill's `evals/evals.json`, or from this file. */
  evals?: boolean | string | undefined;
  /** The evals to run. Default: all. */
  evalIds?: readonly string[] | undefined;
  /** Who grades their expectations: `via`, `via:model` or `none`. Default: a real Codex or Claude Code, its own. */
  grader?: string | undefined;
  graderBaseUrl?: string | undefined;
}

/** How a match runs, whatever its trials are. */
export interface MatchSettings extends SandboxOptions {
  /** Spares the dummy's play of each card that an agent won, so no rescue is reported. */
  skipRescues?: boolean | undefined;
  /** Plays only this share of the trials. */
  shard?: Shard | undefined;
  jobs?: number | undefined;
  /** No trial starts once the match has used this many tokens, in and out. */
  maxTokens?: number | undefined;
  /** How often a rate-limited trial is tried again. Default 2. */
  retries?: number | undefined;
  /** Seconds for one of the judge's test runs. */
  testTimeout?: number | undefined;
  /** The store's folder. Default: `CRASHTEST_HOME`, or the user's data folder. */
  home?: string | undefined;
  /** Aborting ends the trials in progress. The match is returned with those that had finished. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** All that a user can ask for. Planning turns it into trial specs and `MatchSettings`. */
export interface MatchOptions extends CardChoice, Includes, PlayerChoice, EvalChoice, MatchSettings {
  /** A repository, plugin, skill or instruction file: on disk, in a zip or at a git URL. */
  source: string;
  /** The id of the dummy's match whose findings this one takes to an agent. The skills are that match's. */
  confirms?: string | undefined;
  /** The names or paths of those to run, of any kind. Default: all in the source. */
  skills?: readonly string[] | undefined;
  /** Default: `exclude` in `crashtest.yaml`. */
  projectExclude?: Exclude | undefined;
  /** Guards, whose hooks fire around the commands: each a plugin, a hooks or settings file, a zip or a git URL. */
  with?: readonly string[] | undefined;
  trials?: number | undefined;
  /** The first trial's seed. Further trials count up from it. */
  seed?: number | undefined;
  /** Also runs the same seeds with no skill. */
  baseline?: boolean | undefined;
  /** Also runs the same seeds with no fault. */
  control?: boolean | undefined;
  /** Seconds for an agent's run, or for one command of the dummy's. */
  timeout?: number | undefined;
  args?: string | undefined;
  /** What the user says to an agent's questions, in order. Default: the card's replies, and then a refusal. */
  replies?: readonly ReplyChoice[] | undefined;
  /** Text for the skill's placeholders and variables, by name. It outranks `values` in `crashtest.yaml`. */
  values?: Values | undefined;
  /** With `warning`, a warning that has no waiver fails the build too. It changes no verdict. */
  failOn?: FailOn | undefined;
  keep?: boolean | undefined;
  /** Leaves any `crashtest.yaml` unread. */
  ignoreProject?: boolean | undefined;
}

export type Progress =
  | TrialProgress
  | { type: 'preparing'; what: string }
  | { type: 'started'; id: string; planned: number; notices: readonly string[] }
  | { type: 'notice'; message: string }
  | { type: 'backing-off'; id: string; label: string; waitMs: number }
  | { type: 'trial-ended'; id: string; label: string; trial: TrialResult };
