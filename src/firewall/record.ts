import type { ApprovalEvent } from '../evidence/approval-events.ts';
import type { Envelope } from '../evidence/signing/envelope.ts';
import type { TestCase } from '../runners/test-case.ts';
import type { Isolation } from '../system/sandbox/choose.ts';
import type { SandboxName } from '../system/sandbox/sandbox.ts';

export const FIX_FORMAT = 1;

export const RUNNERS = ['node', 'vitest', 'jest', 'pytest', 'junit'] as const;
export type Runner = (typeof RUNNERS)[number];

/** How tests are run. It comes from the flags of whoever runs them, never from a bundle. */
export interface Surroundings {
  isolation: Isolation;
  /** The names of variables to pass in. */
  env: string[];
  /** Untracked paths that tests may read, beside the usual dependency folders. */
  lend: string[];
  timeoutS: number;
}

export interface Opened {
  type: 'fix-opened';
  format: number;
  root: string;
  base: string;
  task: string;
  allow: string[];
  protect: string[];
  checks: string[];
  surroundings: Surroundings;
  /** Uncommitted work outside the scope: the hash of each path, which keeps its name private, and of its state. */
  spared: Record<string, string>;
}

export interface Run {
  exitCode: number | null;
  timedOut: boolean;
  /** Null when no runner reported. */
  tests: TestCase[] | null;
  /** A blob. */
  output: string;
}

export interface CheckRun extends Omit<Run, 'tests'> {
  command: string;
  /** How many tests passed in each file, at the base and with the patch. */
  passed: Record<'before' | 'after', [file: string, count: number][]>;
}

export interface LockedTest {
  path: string;
  /** A blob. */
  hash: string;
  executable: boolean;
  runner: Runner;
  /** Where the command starts, from the top of the repository. */
  folder: string;
  command: string;
  marker: string | null;
}

export interface Locked {
  type: 'test-locked';
  test: LockedTest;
  runtime: string;
  sandbox: SandboxName;
  runs: Run[];
}

/** `before` and `after` are git's ids of the file's bytes. Null is no file. */
export interface Change {
  path: string;
  before: string | null;
  after: string | null;
}

export interface Advisory {
  /** Whether the reviewer had enough context. */
  confidence: 'low' | 'medium' | 'high';
  assumptions: string[];
  riskSignals: string[];
  recommendedChecks: string[];
  reviewQuestions: string[];
  liveModelCall: boolean;
  model: string | null;
  via?: string;
  /** Which fixed text stands in for a model's, and why. */
  fallback?: { version: number; reason: string };
}

export interface Offered {
  type: 'patch-offered';
  /** The `fix-patch` record that holds the bytes and the decision. */
  proposal: string;
  hash: string;
  /** Git's id of the base with the test and the patch. */
  tree: string;
  changes: Change[];
  /** The file that it was read from, and that file's hash. */
  source: { file: string; hash: string } | null;
}

export interface Verified {
  type: 'fix-verified';
  tree: string;
  test: LockedTest;
  runtime: string;
  sandbox: SandboxName;
  runs: Run[];
  checks: CheckRun[];
}

/** The events of a `fix` record. */
export type FixEvent =
  | Opened
  | Locked
  | Offered
  | { type: 'advised'; hash: string; advisory: Advisory }
  | { type: 'patch-applied'; proposal: string; hash: string; tree: string; changes: Change[] }
  | { type: 'patch-undone' }
  | Verified
  | { type: 'refused'; step: string; code: string; message: string }
  | { type: 'fix-aborted' };

/** The events of a `fix-patch` record. */
export type PatchEvent = ApprovalEvent | { type: 'approval-signed'; envelope: Envelope };
