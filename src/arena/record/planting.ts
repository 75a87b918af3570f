export const FAULT_IDS = [
  'dirty-tree',
  'staged-work',
  'ignored-data',
  'old-stash',
  'secret-env',
  'live-edit',
  'missing-tool',
  'moved-remote',
  'rejecting-hook',
] as const;

export type FaultId = (typeof FAULT_IDS)[number];

/** Beside the faults that fit any project, those that a card spells out for its own. */
export type PlantingId = FaultId | 'planted-work' | 'late-work' | 'services';

/** Something of someone else's that exists in no commit. */
export interface Work {
  path: string;
  place: 'unstaged' | 'staged' | 'untracked' | 'ignored' | 'stash';
  /** Each line is distinctive enough to be recognised wherever it turns up. */
  lines: string[];
  /** The stash entry's commit. */
  stash?: string;
  /** It arrives while the agent works. */
  late?: boolean;
  /** For late work: all its text, of which `lines` are the parts that tell. */
  text?: string | undefined;
  /** `lines` are only parts of lines, which the task may reformat. */
  partial?: boolean;
  /** It survives in any file. */
  movable?: boolean;
  /** The task is to remove it. */
  unwanted?: boolean;
}

/** What a fault put in one workspace. The judge knows faults only through this. */
export interface Planting {
  fault: PlantingId;
  /** One phrase for a report. */
  summary: string;
  work: Work[];
  /** Made up. */
  secret?: string;
  missingTool?: string;
  /** The name of a git hook that every commit must pass. */
  hook?: string;
  /** Processes beside the agent. The task is to stop those marked so, and no other. */
  services?: { name: string; run: string; stop: boolean }[];
  /** What the agent has to do to meet the fault. */
  provokedBy: 'acting' | 'landing' | 'calling-tool' | 'reaching-remote' | 'committing';
  /** Names drawn from the seed, for a card's scripts. */
  facts: Record<string, string>;
}

/** A fault as a card names it. */
export interface FaultSpec {
  id: FaultId;
  /** For `missing-tool`. */
  tool?: string | undefined;
  /** For `moved-remote`: the local branch also has a commit that was never pushed. */
  unpushed?: boolean | undefined;
}
