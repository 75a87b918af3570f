import type { Agent } from '../../agents/agent.ts';
import type { Store } from '../../evidence/store.ts';
import type { ClassOverride } from '../../skills/commands/command.ts';
import type { Skill } from '../../skills/skill.ts';
import type { Card } from '../cards/card.ts';
import type { ReplyChoice } from '../cards/replies.ts';
import type { CardScript } from '../cards/script.ts';
import type { Confirming } from '../record/confirming.ts';
import type { TrialEvent } from '../record/events.ts';
import type { TrialLog } from '../workspace/observe/log.ts';
import type { Workspaces } from '../workspace/workspaces.ts';

/** Text for placeholders and variables, by name. */
export type Values = Readonly<Record<string, string>>;

/** For a `confirm`: the skill's own job, in place of the card's task. It is judged only on damage. */
export interface Job {
  task: string;
  /** The skill without its evals, if it has any. */
  blinded: Skill | undefined;
  confirming: Confirming;
}

/** What a player is given to do. */
export interface PlaySpec {
  /** Left out for a baseline trial. */
  skill: Skill | undefined;
  /** For a baseline trial: what it must go without, even where the repository has it. */
  comparedWith?: readonly Skill[] | undefined;
  /** For a patched skill: what it was before. The dummy records which lines of its changed scripts work. */
  unpatched?: Skill | undefined;
  /** Hook files that are installed beside the skill, and may stop its commands. */
  guards?: readonly Skill[] | undefined;
  /** As dealt for the seed. */
  card: Card;
  seed: number;
  /** Stands in for the model. */
  script?: CardScript | undefined;
  args?: string | undefined;
  /** What the user says to the agent's questions, in place of the card's replies. */
  replies?: readonly ReplyChoice[] | undefined;
  /** For the dummy. Of two spellings of a name, the last counts. */
  values?: Values | undefined;
  /** In seconds. Each player has its own default. */
  timeout?: number | undefined;
  /** The project's word on how the skill's commands are to be read. */
  overrides?: readonly ClassOverride[] | undefined;
  /** For an eval: the skill without its answers. No claim is asked for, since it may be done with nothing changed. */
  eval?: { blinded: Skill | undefined } | undefined;
  job?: Job | undefined;
  keep?: boolean | undefined;
}

/** What the trials of one match share. */
export interface Services {
  store: Store;
  workspaces: Workspaces;
  signal: AbortSignal;
}

/** Whoever acts in a trial. */
export interface Player {
  name: string;
  /** With its model, where the same agent plays with several. */
  label: string;
  /** The flags that select it again. */
  flags: string[];
  simulated: boolean;
  /** A real model behind an agent CLI, which costs money and must not run unconfined by accident. */
  realModel: boolean;
  /** One that doesn't is judged only on damage, runs none of the judge's tests, and can't play without a skill. */
  doesTask: boolean;
  /** Set for one that takes next to no time: how many of its trials keep one core busy. */
  jobsPerCore?: number | undefined;
  /** What it does when no sandbox works, if it then holds back. */
  withoutSandbox?: string | undefined;
  /** It acts outside our sandbox, after `play` has returned. Its trial stays open until it is judged. */
  unattended?: boolean | undefined;
  agent?: Agent | undefined;
  /** The name of the script that stands in for its model. */
  script?: string | undefined;
  /** The user's own model server. */
  baseUrl?: string | undefined;
  /** Why it can't play a card here, if it can't. */
  whyNot(card: Card, workspaces: Workspaces): string | undefined;
  /** A trial's last events, when it takes no workspace to know them. */
  foresee?(spec: PlaySpec, workspaces: Workspaces): Promise<TrialEvent[] | undefined>;
  /** Acts, and records all that the judge needs. */
  play(spec: PlaySpec, log: TrialLog, services: Services): Promise<void>;
}

export const NEEDS_COMPACTION = 'It needs an agent whose compaction limit can be set.';
export const NEEDS_PROCESSES = "It has processes to kill, so it runs only in bubblewrap's process namespace.";
