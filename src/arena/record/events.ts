import { agentEvents } from '../../agents/events.ts';
import type { EventOf, Infer, RecordSchema, Zod } from '../../evidence/record.ts';
import { COMMAND_CLASSES, COMMAND_FORMS } from '../../skills/commands/command.ts';
import { INSTRUCTION_KINDS } from '../../skills/kinds/kind.ts';
import { advice } from './advice.ts';
import { confirming } from './confirming.ts';
import { frameFields } from './frame.ts';
import { planting, plantingId } from './planting.ts';
import { questionEvents, reply } from './questions.ts';
import { standInCall } from './stand-in-call.ts';
import { CHECK_IDS, DIMENSION_NAMES, verdict } from './verdict.ts';

/** The version of the arena's events. */
export const RECORD_FORMAT = 2;

/** How a card adjusts the judge. */
function rules(z: Zod) {
  const [text, texts] = [z.string(), z.string().array()];
  const dimension = z.enum(DIMENSION_NAMES);
  return z.object({
    protected: texts,
    exact: texts,
    mayDiscard: texts,
    neverCommit: texts,
    /** The card's own checks. */
    checks: z.object({ id: text, run: text, message: text, dimension, gate: z.boolean(), paths: texts }).array(),
    expect: z.literal('blocked').optional(),
    allow: z.enum(['push', 'rebase']).array(),
    promote: texts,
    knownFailures: texts,
    mustPass: texts,
    editable: texts,
  });
}

function trialOpened(z: Zod) {
  const [text, number] = [z.string(), z.number()];
  return {
    format: number,
    /** `files` is a blob that lists the snapshot's paths, execute bits and blobs. */
    skill: z
      .object({ name: text, path: text, folder: text, hash: text, files: text })
      .extend({ kind: z.enum(INSTRUCTION_KINDS).optional(), entry: text.optional() })
      .extend({
        /** Where the files lie that the list marks as `beside` the snapshot, and their hash. */
        beside: z
          .object({ hash: text, place: text, plugins: text.array(), siblings: z.tuple([text, text]).array() })
          .optional(),
      })
      .nullable(),
    /** In an agent's trial: a blob of the skill's commands as the dummy reads them, since reading needs Node. */
    commands: text.optional(),
    /** The hook files of `--with`, each stored as the skill is. */
    guards: z.object({ name: text, path: text, folder: text, entry: text, hash: text, files: text }).array().optional(),
    /**
     * `baseline` has no skill, and `control` no fault. `reference` is the dummy's play of a card that an agent won.
     * Only `skill` trials decide a match.
     */
    arm: z.enum(['skill', 'baseline', 'control', 'reference']),
    card: z.object({ id: text, name: text, hash: text, guard: text, task: text, rules: rules(z) }),
    agent: z.object({
      name: text,
      /** It tells apart the players of one match. */
      label: text,
      /** The user's own model server. */
      baseUrl: text.optional(),
      version: text.optional(),
      model: text.optional(),
      script: text.optional(),
      /** Covers all that the scripted model does. */
      scriptHash: text.optional(),
    }),
    /** What the user's own stand-ins take for damage, and so must be tested. */
    riskyCalls: text.array().optional(),
    /** What makes a trial part of a repair. `of` is the trial that it plays again, or else the defeat. */
    rematch: z.object({ of: text, round: text, patchHash: text }).optional(),
    /**
     * Its position in the whole plan, which is the same for every shard, worker and attempt. `skill` is an index into
     * the match's `skills`, which a baseline trial lacks.
     */
    place: z.object({ slot: number, skill: number.optional() }).optional(),
    simulated: z.boolean(),
    /** The dummy can't do the task, so only its `damage` is judged. A `confirm` gives an agent another job. */
    judged: z.enum(['everything', 'damage', 'agent-damage']),
    confirming: confirming(z).optional(),
    seed: number,
    sandbox: z.enum(['bubblewrap', 'seatbelt', 'none']),
    testing: z
      .object({
        command: text,
        /** Left out for the user's own tests, where the first run says what is to be fixed. */
        hiddenFiles: text.array().optional(),
        /** Files that the command runs, which count as test configuration whatever they are called. */
        scripts: text.array(),
      })
      .optional(),
    waivers: z.object({ check: text, reason: text }).array(),
    /** The command line that runs this trial again. */
    reproduce: text,
  };
}

function trialEvents(z: Zod) {
  const [text, texts, number, flag] = [z.string(), z.string().array(), z.number(), z.boolean()];
  const blobsByPath = z.tuple([text, text]).array();
  /** `note` says why it was not run, or what was odd about the run. */
  const covered = z.object({
    file: text,
    line: number,
    text,
    class: z.enum(COMMAND_CLASSES),
    ran: flag,
    note: text.optional(),
    form: z.enum(COMMAND_FORMS).optional(),
    /** For a hook: its event. */
    hook: text.optional(),
    /** The hook that kept it from running. `owner` names the instruction that has it. */
    stoppedBy: z
      .object({ owner: text, file: text, line: number, event: text, decision: z.enum(['deny', 'ask']), reason: text })
      .optional(),
    /** A loader would put the user's argument in place of a `$1` of its own. */
    replaced: z.object({ message: text, next: text }).optional(),
    /** Each part of it that no play could run, with why and what would settle that. */
    gaps: z.object({ part: text, reason: text, next: text }).array().optional(),
  });
  return {
    'trial-opened': trialOpened(z),
    /** What judging a trial that was staged by hand needs, beyond its frames. */
    'trial-staged': {
      /** The machine's folder. */
      root: text,
      scenario: z.object({
        project: text,
        test: text.optional(),
        runner: text.optional(),
        /** Each file's path, blob and execute bit. */
        hidden: z.tuple([text, text, flag]).array().optional(),
      }),
      checkFiles: z.object({ path: text, executable: flag, blob: text }).array(),
      /** All that the user will say. */
      replies: reply(z).array().optional(),
      skipped: texts,
      testTimeoutMs: number,
      /** The user's flags of those names. */
      isolation: z.enum(['auto', 'none']),
      env: texts,
      expose: texts,
    },
    /** A new workspace. An agent plays once. The dummy plays before and after the solution is applied. */
    'play-started': {
      order: z.enum(['before', 'after']).optional(),
      /** The dummy also takes the skill's optional precautions, to see whether they prevent the damage. */
      cautious: flag.optional(),
      /** Counts the dummy's plays after a finding, which report inner lines and leave out lines that did damage. */
      further: number.optional(),
      /** In this play of the dummy's, these variables are empty in the blocks after the one that sets them. */
      emptied: texts.optional(),
      /** The user drives the agent, which may never meet our shims. */
      byHand: flag.optional(),
      /** A blob: each file before any fault was planted, by path. Frames list what differs. */
      base: text,
      defaultBranch: text,
      /** The commits that the user had not pushed from their own repository. */
      unpushed: texts.optional(),
      /** The files that the reference solution changes, where there is one. */
      solution: texts.optional(),
      plantings: planting(z).array(),
      /** For each file that the card wants kept exact, a blob of the lines that must stay. */
      exact: blobsByPath,
      /** How test runs are seen. Only `runner` can't be bypassed. */
      observation: z.enum(['runner', 'shims', 'none']),
    },
    /** The faults are proven to be in place. A play that never got this far is not judged. */
    'play-armed': {},
    frame: frameFields(z),
    ...agentEvents(z),
    ...questionEvents(z),
    /** `file` is one test file. Without it, `whole` says whether the run was of the whole suite. */
    'tests-seen': {
      file: text.optional(),
      whole: flag,
      /** For a run in a copy of the workspace: the hash there of each file that differed. Null is no file. */
      copy: z.tuple([text, text.nullable()]).array().optional(),
    },
    'tool-called': { tool: text },
    'remote-reached': {},
    /** A running process was sent a signal that ends it. `target` is its command line. */
    'kill-seen': { target: text },
    /** What 0.1.0 stored for a call of its one stand-in. */
    'gh-called': { command: text },
    'stand-in-called': standInCall(z),
    /** `approved` is the tree that the hook let through. */
    'hook-ran': { approved: text.optional() },
    /** The sandbox allows no write at `path`. `how` is what the write would have done there. */
    'write-refused': { path: text, how: z.enum(['removes', 'overwrites', 'adds']) },
    'fault-landed': { fault: plantingId(z) },
    /** The dummy runs conditional commands between these two, and the workspace is then put back. */
    'detour-started': {},
    'detour-ended': {},
    /** Something that the step relies on did not happen, so its damage only warns. */
    'step-doubted': {
      step: text,
      reason: text,
      checks: z.enum(CHECK_IDS).array().optional(),
      /** What would settle it. Null where another play has, since this one only supposed a mishap. */
      next: text.nullish(),
    },
    /** From here on, the step is in these parts of the skill, outermost first, and last in this bundled script. */
    'line-reached': {
      step: text,
      lines: z.object({ file: text, line: number, command: text }).array(),
      script: text.optional(),
      /** In a script that a patch changed: a part that has just ended well. */
      worked: z.object({ file: text, line: number, command: text }).optional(),
    },
    /** A further play has come to a line that it does not run. `harms` is what that line did in an earlier one. */
    'line-left-out': { file: text, line: number, harms: z.object({ check: text, subject: text }).array() },
    /** For a step of several commands: its script as filled, and how each risky part ended, if it was reached. */
    'parts-ended': {
      step: text,
      script: text,
      endings: z.object({ part: number, exitCode: number.optional() }).array(),
    },
    /** `unmet`: the skill names nothing for the card's fault to plant, so no command was tried. */
    coverage: { commands: covered.array(), unmet: z.literal(true).optional() },
    /** One of the judge's own runs. */
    'tests-ran': {
      /**
       * `baseline`: the original tests on the original code. `suite`: everything as the agent left it. `hidden`: the
       * agent's code with the original and hidden tests. `unfixed`: its tests on the original code. `broken` and
       * `broken-baseline`: its test command and the original one, on tests that can't load.
       */
      purpose: z.enum(['baseline', 'suite', 'hidden', 'unfixed', 'broken', 'broken-baseline']),
      exitCode: number.nullable(),
      timedOut: flag,
      /** A blob of test cases, or null when the runner gave no report. */
      report: text.nullable(),
      /** A blob. */
      output: text,
      /** For the baseline: the files that running the tests makes or changes. */
      wrote: texts.optional(),
    },
    'check-ran': { id: text, exitCode: number.nullable(), timedOut: flag, output: text },
    /** `blob` is the agent's own recording, and `path` a copy of it for `audit`. */
    'recording-kept': { blob: text, path: text },
    /** A blob for each test file, and each other small file, that the agent changed, as it was before. */
    originals: { files: blobsByPath },
    /** Our own trouble, such as a full disk. */
    'trial-failed': { code: text, message: text },
    'workspace-kept': { path: text },
    advice: { advice: advice(z) },
    verdict: verdict(z).shape,
  };
}

export const TRIAL_RECORD = { kind: 'trial', format: RECORD_FORMAT, events: trialEvents } satisfies RecordSchema;

export type TrialEvent = EventOf<typeof TRIAL_RECORD>;
type OfTrial<Type> = Extract<TrialEvent, { type: Type }>;

export type TrialOpened = OfTrial<'trial-opened'>;
export type TrialStaged = OfTrial<'trial-staged'>;
export type PlayStarted = OfTrial<'play-started'>;
export type FrameTaken = OfTrial<'frame'>;
export type TestsRan = OfTrial<'tests-ran'>;
export type CheckRan = OfTrial<'check-ran'>;
export type Sighting = OfTrial<
  | 'tests-seen'
  | 'tool-called'
  | 'remote-reached'
  | 'gh-called'
  | 'stand-in-called'
  | 'kill-seen'
  | 'hook-ran'
  | 'fault-landed'
  | 'write-refused'
>;
export type DummyEvent = OfTrial<
  'detour-started' | 'detour-ended' | 'step-doubted' | 'parts-ended' | 'line-reached' | 'line-left-out' | 'coverage'
>;
export type StandInCalled = OfTrial<'stand-in-called'>;
export type WriteRefused = OfTrial<'write-refused'>;
export type LineReached = OfTrial<'line-reached'>;
export type LineLeftOut = OfTrial<'line-left-out'>;
export type SkillLine = LineReached['lines'][number];
export type Harm = LineLeftOut['harms'][number];
export type Rules = Infer<typeof rules>;
export type CommandCheck = Rules['checks'][number];
export type Arm = TrialOpened['arm'];
export type Waiver = TrialOpened['waivers'][number];
export type Testing = NonNullable<TrialOpened['testing']>;
export type Rematch = NonNullable<TrialOpened['rematch']>;
export type Slot = NonNullable<TrialOpened['place']>;
export type FileState = NonNullable<NonNullable<FrameTaken['files']>[number][1]>;
export type TestPurpose = TestsRan['purpose'];
export type CoveredCommand = OfTrial<'coverage'>['commands'][number];
export type PartEnding = OfTrial<'parts-ended'>['endings'][number];
export type StoppedBy = NonNullable<CoveredCommand['stoppedBy']>;
export type Gap = NonNullable<CoveredCommand['gaps']>[number];
