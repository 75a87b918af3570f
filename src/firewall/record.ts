import { approvalEvents } from '../evidence/approval-events.ts';
import type { EventOf, RecordSchema, Zod } from '../evidence/record.ts';

export const FIX_FORMAT = 2;

export const RUNNERS = ['node', 'vitest', 'jest', 'mocha', 'pytest', 'go', 'cargo', 'junit', 'tap'] as const;
export type Runner = (typeof RUNNERS)[number];

function fixEvents(z: Zod) {
  const [text, texts, number, flag] = [z.string(), z.string().array(), z.number(), z.boolean()];
  const testCase = z.object({
    ...{ file: text, name: text, status: z.enum(['passed', 'failed', 'skipped']) },
    ...{ wholeFile: z.literal(true).optional(), message: text.optional(), assertion: flag.optional() },
    thrown: z.object({ name: text, files: texts }).optional(),
  });
  /** `output` is a blob. */
  const ending = { exitCode: number.nullable(), timedOut: flag, output: text };
  /** `tests` is null when no runner reported. */
  const run = z.object({ ...ending, tests: testCase.array().nullable() });
  /** `hash` is a blob, and so is `before`, the file as the base has it. */
  const file = { path: text, hash: text, executable: flag, before: text.optional() };
  /** `folder` is where the command starts, from the top of the repository. */
  const testFile = { ...file, runner: z.enum(RUNNERS), folder: text, command: text };
  const tested = {
    test: z.object({
      ...testFile,
      marker: text.nullable(),
      /** The error that counts as red when it comes from the code in scope. */
      throws: text.optional(),
      /** The test files after the first. */
      others: z.object(testFile).array().optional(),
      /** Helpers and data, which are locked and not run. */
      fixtures: z.object(file).array().optional(),
    }),
    runtime: text,
    sandbox: z.enum(['bubblewrap', 'seatbelt', 'none']),
    runs: run.array(),
  };
  const patch = {
    /** The `fix-patch` record that holds the bytes and the decision. */
    proposal: text,
    hash: text,
    /** Git's id of the base with the test and the patch. */
    tree: text,
    /** `before` and `after` are git's ids of the file's bytes. Null is no file. */
    changes: z.object({ path: text, before: text.nullable(), after: text.nullable() }).array(),
  };
  const counts = z.tuple([text, number]).array();
  const check = z.object({
    ...{ ...ending, command: text },
    /** How many tests passed in each file, at the base and with the patch. */
    passed: z.record(z.enum(['before', 'after']), counts),
    /** With the patch and none of the locked files, unless nothing passed at the base. */
    unedited: z.object({ exitCode: number.nullable(), passed: counts }).optional(),
  });
  const advisory = z.object({
    /** Whether the reviewer had enough context. */
    confidence: z.enum(['low', 'medium', 'high']),
    assumptions: texts,
    riskSignals: texts,
    recommendedChecks: texts,
    reviewQuestions: texts,
    liveModelCall: flag,
    model: text.nullable(),
    via: text.optional(),
    /** Which fixed text stands in for a model's, and why. */
    fallback: z.object({ version: number, reason: text }).optional(),
  });
  return {
    'fix-opened': {
      format: number,
      root: text,
      base: text,
      task: text,
      allow: texts,
      protect: texts,
      checks: texts,
      /** How tests are run. It comes from the flags of whoever runs them, never from a bundle. */
      surroundings: z.object({
        isolation: z.enum(['auto', 'none']),
        /** The names of variables to pass in. */
        env: texts,
        /** Untracked paths that tests may read, beside the usual dependency folders. */
        lend: texts,
        timeoutS: number,
      }),
      /** Uncommitted work outside the scope: the hash of each path, which keeps its name private, and of its state. */
      spared: z.record(text, text),
    },
    /** `baseline` is the run, at the base, of the test files that it already had. */
    'test-locked': { ...tested, baseline: run.optional() },
    /** `source` is the file that it was read from, and that file's hash. */
    'patch-offered': { ...patch, source: z.object({ file: text, hash: text }).nullable() },
    advised: { hash: text, advisory },
    'patch-applied': patch,
    'patch-undone': {},
    /** `oldTests` is the run of the base's own test files, with the patch. */
    'fix-verified': { tree: text, ...tested, oldTests: run.optional(), checks: check.array() },
    refused: { step: text, code: text, message: text },
    'fix-aborted': {},
  };
}

export const FIX_RECORD = { kind: 'fix', format: FIX_FORMAT, events: fixEvents } satisfies RecordSchema;

export type FixEvent = EventOf<typeof FIX_RECORD>;
export type Opened = Extract<FixEvent, { type: 'fix-opened' }>;
export type Locked = Extract<FixEvent, { type: 'test-locked' }>;
export type Offered = Extract<FixEvent, { type: 'patch-offered' }>;
export type Verified = Extract<FixEvent, { type: 'fix-verified' }>;
export type Advisory = Extract<FixEvent, { type: 'advised' }>['advisory'];
export type Surroundings = Opened['surroundings'];
export type LockedTest = Locked['test'];
export type TestFile = NonNullable<LockedTest['others']>[number];
export type LockedFile = NonNullable<LockedTest['fixtures']>[number];
export type Run = Locked['runs'][number];
export type CheckRun = Verified['checks'][number];
export type Change = Offered['changes'][number];

function patchEvents(z: Zod) {
  const text = z.string();
  const signatures = z.object({ keyid: text.optional(), sig: text }).array();
  return {
    ...approvalEvents(z),
    'approval-signed': { envelope: z.object({ payload: text, payloadType: text, signatures }) },
  };
}

export const PATCH_RECORD = { kind: 'fix-patch', format: FIX_FORMAT, events: patchEvents } satisfies RecordSchema;

export type PatchEvent = EventOf<typeof PATCH_RECORD>;
