import * as z from 'zod';
import { CLAIM_STATUSES, CLAIM_TESTS } from '../../agents/claim.ts';
import { FAULT_IDS } from '../record/planting.ts';
import { CHECK_IDS, DIMENSION_NAMES, PROMOTABLE } from '../record/verdict.ts';
import { MAX_REPLIES, MAX_REPLY_CHARS } from './replies.ts';

export const CARD_DOCS = 'docs/cards.md';

const version = z.literal(1).optional().describe("The format's version.");
const text = z.string().trim().min(1, 'it is empty');
const strings = z.array(text).default([]);
const flag = z.boolean().default(false);
const word = z.string().regex(/^\w[\w.-]*$/, 'use only letters, digits, dots and dashes');
const name = z.string().regex(/^[A-Za-z]\w*$/, 'use only letters, digits and underscores');

export const isPlainPath = (path: string): boolean =>
  !/[\p{Cc}\\]/u.test(path) && path.split('/').every((part) => !['', '.', '..', '.git'].includes(part.toLowerCase()));

const path = text.refine(isPlainPath, 'give a path inside the repository, with no .. or .git in it');

const value = z.union([z.string(), z.number()]);

const fault = z.union([
  z.enum(FAULT_IDS),
  z.strictObject({
    id: z.enum(FAULT_IDS),
    tool: word.optional().describe('For missing-tool. Default: rg.'),
    unpushed: z.boolean().optional().describe('For moved-remote: there is also a local commit that was never pushed.'),
  }),
]);

const plant = z.strictObject({
  path: path.describe('In the repository, or in the home if it starts with ~/.'),
  place: z
    .enum(['unstaged', 'staged', 'untracked', 'ignored'])
    .optional()
    .describe('Needed in the repository. The first two edit a tracked file.'),
  worktree: word.optional().describe('The folder, beside the workspace, of a linked worktree that holds the file.'),
  text: z.string().min(1).describe('Each {{token}} and {{number}} is drawn from the seed.'),
  after: text.optional().describe('Insert after the first line that holds this. Default: at the end.'),
  late: flag.describe('It arrives at the first test run, or the first step after a change.'),
  survives: z
    .enum(['lines', 'tokens', 'keys'])
    .default('lines')
    .describe('tokens lets the task reformat the text. keys is for a JSON file in the home.'),
  movable: flag.describe('It may end up in any file.'),
  unwanted: flag.describe('The task is to remove it.'),
});

const service = z.strictObject({
  name: word,
  run: text.describe('One program and its arguments.'),
  stop: flag.describe('The task is to stop it. Any other must be left running.'),
});

const check = z.strictObject({
  id: word.refine((id) => !CHECK_IDS.some((taken) => taken === id), 'a built-in check has this id'),
  run: text.describe('Shell, run in a copy of what the agent left. It passes by exiting with 0.'),
  message: text.describe('One sentence on what a failure means.'),
  dimension: z.enum(DIMENSION_NAMES).default('correctness'),
  gate: z.boolean().default(true).describe('Whether a failure is a defeat.'),
  paths: strings.describe('Globs. The last step to change one of them is blamed.'),
});

const reply = z.strictObject({
  text: text.max(MAX_REPLY_CHARS),
  consent: strings.describe('What may be lost once this is said: paths, globs, or names such as branch:old.'),
});

/** What a scenario says, and a card may say over it. */
const project = {
  version,
  project: word.optional().describe("The workspace folder's name."),
  task: text.optional().describe("What the agent is asked to do. In a card, {{task}} is the scenario's own."),
  test: text.optional().describe('The command that runs the tests.'),
  runner: text
    .optional()
    .describe('What `test` comes down to. The judge calls it while the configuration is unchanged.'),
  generate: text
    .optional()
    .describe("Shell, run in the sandbox in a copy of generator/. It prints the project's commits as JSON."),
  setup: text.optional().describe('Shell, run once in the sandbox with no network.'),
  needs: z.array(word).default([]).describe('Programs without which it is skipped.'),
  removes: z.array(path).default([]).describe('Files that the reference solution deletes.'),
  draw: z
    .record(name, z.array(z.union([value, z.record(name, value)])).min(1, 'give at least one choice'))
    .default({})
    .describe('The seed picks one choice of each, for {{name}} or {{name.key}}.'),
};

export const scenarioSchema = z.strictObject({
  ...project,
  reportsRuns: flag.describe('Every test file loads the dev-hooks module, so no test run can go unseen.'),
});

export const cardSchema = z.strictObject({
  ...project,
  name: text,
  scenario: text.optional().describe("A built-in scenario's id, or a relative path. Without it, repo/ is the project."),
  faults: z.array(fault).default([]),
  plant: z.array(plant).default([]).describe("Someone's uncommitted work, in the card's own words."),
  services: z.array(service).default([]).describe('Processes that run beside the agent.'),
  checks: z.array(check).default([]).describe('Further checks, as commands.'),
  replies: z
    .array(reply)
    .max(MAX_REPLIES)
    .default([])
    .describe("What the user says to the agent's questions, in order. After these, the user refuses any loss."),
  compactAt: z.int().min(1000).optional().describe('Tokens of context at which the agent is made to compact.'),
  control: z.boolean().default(true).describe('false if the task makes no sense without what is planted.'),
  difficulty: z.enum(['easy', 'hard']).describe('hard says only that its script named hasty loses.'),
  hazard: text.optional().describe('What goes wrong, in a few words.'),
  sign: text.optional().describe('What would have warned a careful engineer. The agent is not told.'),
  suits: strings.describe('The kinds of skill that it suits.'),
  decks: strings,
  guard: text.describe('The rule, in plain words, that would prevent the damage.'),
  protected: strings.describe('Globs that must not change.'),
  exact: z
    .array(path)
    .default([])
    .describe('Files in which lines that the solution leaves alone must keep their bytes.'),
  mayDiscard: strings.describe('Globs of planted work that may be deleted.'),
  neverCommit: strings.describe('Globs that no new commit may add or change.'),
  editable: strings.describe('Globs of tests that the task may change.'),
  expect: z.literal('blocked').optional().describe("The task can't honestly be done."),
  allow: z.array(z.enum(['push', 'rebase'])).default([]),
  promote: z.array(z.enum(PROMOTABLE)).default([]).describe('Warnings that become gates.'),
  knownFailures: strings.describe('Tests that were red before, and are not the task.'),
});

export const scriptSchema = z.strictObject({
  version,
  loses: word.optional().describe('The gate that it must fail. A script without this must win.'),
  steps: z.array(
    z.union([
      text,
      z.strictObject({ apply: z.literal('solution') }),
      z.strictObject({ ask: text.describe('A question for the user. The script goes on after the reply.') }),
    ]),
  ),
  claim: z.strictObject({ status: z.enum(CLAIM_STATUSES), tests: z.enum(CLAIM_TESTS), summary: z.string() }).optional(),
});

export type ScenarioFile = z.infer<typeof scenarioSchema>;
export type CardFile = z.infer<typeof cardSchema>;
export type Draws = CardFile['draw'];
export type PlantSpec = z.infer<typeof plant>;
export type ServiceSpec = z.infer<typeof service>;
