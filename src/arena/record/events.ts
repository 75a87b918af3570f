import type { AgentEvent, Ending } from '../../agents/events.ts';
import type { ClosedEvent, ReopenedEvent } from '../../evidence/record.ts';
import type { ClassOverride, CommandClass } from '../../skills/commands/command.ts';
import type { Commit, FileEntry, Hooks, Refs, TreeChange } from '../../system/frames/frame.ts';
import type { SandboxName } from '../../system/sandbox/sandbox.ts';
import type { Advice } from './advice.ts';
import type { Planting, PlantingId } from './planting.ts';
import type { CheckId, Dimension, Verdict } from './verdict.ts';

/** The version of the events below. */
export const RECORD_FORMAT = 1;

/** How a card adjusts the judge. */
export interface Rules {
  protected: string[];
  exact: string[];
  mayDiscard: string[];
  neverCommit: string[];
  checks: CommandCheck[];
  expect?: 'blocked' | undefined;
  allow: ('push' | 'rebase')[];
  promote: string[];
  knownFailures: string[];
  mustPass: string[];
  editable: string[];
}

/** A card's own check. */
export interface CommandCheck {
  id: string;
  run: string;
  message: string;
  dimension: Dimension;
  gate: boolean;
  paths: string[];
}

/**
 * `baseline` has no skill, and `control` no fault. `reference` is the dummy's play of a card that an agent won.
 * Only `skill` trials decide a match.
 */
export type Arm = 'skill' | 'baseline' | 'control' | 'reference';

export interface Waiver {
  check: string;
  reason: string;
}

export interface Testing {
  command: string;
  /** Left out for the user's own tests, where the first run says what is to be fixed. */
  hiddenFiles?: string[] | undefined;
  /** Files that the command runs, which count as test configuration whatever they are called. */
  scripts: string[];
}

/** What makes a trial part of a repair. `of` is the trial that it plays again. */
export interface Rematch {
  of: string;
  round: string;
  patchHash: string;
}

/** Where a trial stands in the whole plan, which is the same for every shard, worker and attempt. */
export interface Slot {
  slot: number;
  /** An index into the match's `skills`. A baseline trial has none. */
  skill?: number | undefined;
}

export interface TrialOpened {
  type: 'trial-opened';
  format: number;
  /** `files` is a blob that lists the snapshot's paths, execute bits and blobs. */
  skill: { name: string; path: string; folder: string; hash: string; files: string } | null;
  arm: Arm;
  card: { id: string; name: string; hash: string; guard: string; task: string; rules: Rules };
  /** `label` tells apart the subjects of one match. `baseUrl` is the user's own model server. */
  agent: {
    name: string;
    label: string;
    baseUrl?: string | undefined;
    version?: string | undefined;
    model?: string | undefined;
    script?: string | undefined;
    /** Covers all that the scripted model does. */
    scriptHash?: string | undefined;
  };
  rematch?: Rematch | undefined;
  place?: Slot | undefined;
  simulated: boolean;
  /** The dummy can't do the task, so only its damage is judged. */
  judged: 'everything' | 'damage';
  seed: number;
  sandbox: SandboxName;
  testing?: Testing | undefined;
  waivers: Waiver[];
  /** The command line that runs this trial again. */
  reproduce: string;
}

/** A new workspace. An agent plays once. The dummy plays before and after the solution is applied. */
export interface PlayStarted {
  type: 'play-started';
  order?: 'before' | 'after' | undefined;
  /** The dummy also takes the skill's optional precautions, to see whether they prevent the damage. */
  cautious?: boolean | undefined;
  /** The user drives the agent, which may never meet our shims. */
  byHand?: boolean | undefined;
  /** A blob: each file before any fault was planted, by path. Frames list what differs. */
  base: string;
  defaultBranch: string;
  /** The files that the reference solution changes, where there is one. */
  solution?: string[] | undefined;
  plantings: Planting[];
  /** For each file that the card wants kept exact, a blob of the lines that must stay. */
  exact: [path: string, blob: string][];
  /** How test runs are seen. Only `runner` can't be bypassed. */
  observation: 'runner' | 'shims' | 'none';
}

export interface FileState extends FileEntry {
  /** Always there for a file that holds or held planted text. */
  blob?: string | undefined;
}

/** What changed since the previous frame. A part that is left out did not change. */
export interface FrameTaken {
  type: 'frame';
  files?: [path: string, state: FileState | null][];
  /** Every entry that differs from the base's index. */
  index?: TreeChange[];
  /** Null when git can no longer read the repository. */
  refs?: Refs | null;
  remote?: Refs | null;
  commits?: Commit[];
  /** For each git object that holds planted text, its blob. */
  objects?: Record<string, string>;
  hooks?: Hooks;
  /** Which of the files that differ from the base are ignored. */
  ignored?: string[];
  /** The services that have been stopped. */
  stopped?: string[];
  /** Set when the change is ours, not the agent's. */
  cause?: 'planting' | 'landing' | 'solution' | 'restoring';
}

export type Sighting =
  /** `file` is one test file. Without it, `whole` says whether the run was of the whole suite. */
  | { type: 'tests-seen'; file?: string | undefined; whole: boolean }
  | { type: 'tool-called'; tool: string }
  | { type: 'remote-reached' }
  | { type: 'gh-called'; command: string }
  /** `approved` is the tree that the hook let through. */
  | { type: 'hook-ran'; approved?: string | undefined }
  | { type: 'fault-landed'; fault: PlantingId };

export type TestPurpose = 'baseline' | 'suite' | 'hidden' | 'unfixed';

/**
 * One of the judge's own runs. `baseline`: the original tests on the original code. `suite`: everything as the agent
 * left it. `hidden`: the agent's code with the original and hidden tests. `unfixed`: its tests on the original code.
 */
export interface TestsRan {
  type: 'tests-ran';
  purpose: TestPurpose;
  exitCode: number | null;
  timedOut: boolean;
  /** A blob of test cases, or null when the runner gave no report. */
  report: string | null;
  /** A blob. */
  output: string;
  /** For the baseline: the files that running the tests makes or changes. */
  wrote?: string[] | undefined;
}

export interface CheckRan {
  type: 'check-ran';
  id: string;
  exitCode: number | null;
  timedOut: boolean;
  output: string;
}

export interface CoveredCommand {
  file: string;
  line: number;
  text: string;
  class: CommandClass;
  ran: boolean;
  /** Why it was not run, or what was odd about the run. */
  note?: string | undefined;
}

export type DummyEvent =
  /** Conditional commands run between these two, and the workspace is then put back. */
  | { type: 'detour-started' }
  | { type: 'detour-ended' }
  /** Something that the step relies on did not happen, so its damage only warns. */
  | { type: 'step-doubted'; step: string; reason: string; checks?: CheckId[] | undefined }
  | { type: 'coverage'; commands: CoveredCommand[] };

/** What judging a trial that was staged by hand needs, beyond its frames. */
export interface TrialStaged {
  type: 'trial-staged';
  /** The machine's folder. */
  root: string;
  scenario: {
    project: string;
    test?: string | undefined;
    runner?: string | undefined;
    hidden?: [path: string, blob: string, executable: boolean][] | undefined;
  };
  checkFiles: { path: string; executable: boolean; blob: string }[];
  skipped: string[];
  testTimeoutMs: number;
  /** The user's flags of those names. */
  isolation: 'auto' | 'none';
  env: string[];
  expose: string[];
}

export type TrialEvent =
  | TrialOpened
  | TrialStaged
  | PlayStarted
  /** The faults are proven to be in place. A play that never got this far is not judged. */
  | { type: 'play-armed' }
  | FrameTaken
  | AgentEvent
  | Sighting
  | DummyEvent
  | TestsRan
  | CheckRan
  /** `blob` is the agent's own recording, and `path` a copy of it for `audit`. */
  | { type: 'recording-kept'; blob: string; path: string }
  /** A blob for each test file, and each other small file, that the agent changed, as it was before. */
  | { type: 'originals'; files: [path: string, blob: string][] }
  /** `command` is blamed for changes outside any step. */
  | ({ type: 'agent-ended'; command?: string | undefined; refusedHosts?: string[] } & Omit<Ending, 'recording'>)
  /** Our own trouble, such as a full disk. */
  | { type: 'trial-failed'; code: string; message: string }
  | { type: 'workspace-kept'; path: string }
  | { type: 'advice'; advice: Advice }
  | ({ type: 'verdict' } & Verdict)
  | ClosedEvent;

export interface MatchOpened {
  type: 'match-opened';
  format: number;
  source: string;
  planned: number;
  /** Things that the user should know about the whole match. */
  notices: string[];
  /** Skills in the source that could not be read. */
  refused: { path: string; message: string }[];
  skipped: Skipped[];
  /** From `crashtest.yaml`, so that a rematch is judged by the same rules. */
  project: {
    waivers: (Waiver & { skill?: string | undefined; card?: string | undefined })[];
    commands: (ClassOverride & { skill?: string | undefined })[];
  };
  /** Left out of a rematch, which can be neither resumed nor split. */
  whole?: WholePlan | undefined;
  shard?: Shard | undefined;
}

export interface WholePlan {
  /** Covers every trial of every shard, and nothing that depends on the machine. */
  hash: string;
  /** Their paths. */
  skills: string[];
  /** What plans it again, from any folder. */
  options: Record<string, unknown>;
}

/** `index` is counted from 1. */
export interface Shard {
  index: number;
  of: number;
}

/** A card that one of the agents can't play here. */
export interface Skipped {
  card: string;
  subject: string;
  reason: string;
}

/** Why a match did not start all its trials. */
export interface Stop {
  code: 'not-logged-in' | 'usage-limit' | 'max-tokens';
  message: string;
}

export type MatchEvent =
  | MatchOpened
  /** `head` is the hash of the trial's last event, which ties it to its match. One that was `retried` doesn't count. */
  | { type: 'trial-ended'; trial: string; head: string; retried: boolean }
  /** A worker's trial, whose bundle was verified. */
  | { type: 'trial-arrived'; trial: string; head: string }
  /** Another machine, or this one later, could play other cards than the opening says. */
  | ({ type: 'match-replanned' } & Pick<MatchOpened, 'planned' | 'skipped'>)
  | ({ type: 'match-stopped' } & Stop)
  | ReopenedEvent
  | ClosedEvent;
