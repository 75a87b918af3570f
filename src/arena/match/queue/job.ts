import * as z from 'zod';
import { describeLayout } from '../../../skills/beside/beside.ts';
import { describeOrigin, INSTRUCTION_KINDS } from '../../../skills/kinds/kind.ts';
import { sha256 } from '../../../system/sha256.ts';
import { builtInCardIds } from '../../cards/built-in.ts';
import type { Files } from '../../cards/folder.ts';
import { MAX_REPLIES } from '../../cards/replies.ts';
import { namedStandInSchema } from '../../cards/stand-in.ts';
import type { TrialSpec } from '../../trial/spec.ts';
import { parseFlags } from '../flags.ts';
import type { MatchSettings } from '../options.ts';
import { projectSchema } from '../project.ts';

export const JOB_FORMAT = 2;

/** One safe part of a path. */
const segment = z.string().regex(/^(?!\.\.?$)[^/\0]{1,255}$/);
const files = z.array(z.strictObject({ path: z.string(), executable: z.boolean(), base64: z.base64() }));
const texts = z.array(z.string()).optional();
const beside = z.strictObject({
  place: z.string(),
  plugins: z.array(z.string()),
  siblings: z.array(z.tuple([z.string(), z.string()])),
  files,
});
const seconds = z.number().positive().max(86_400).optional();

/** One trial, with all that it needs. Nothing here names an endpoint, loosens the sandbox or runs outside it. */
export const jobSchema = z.strictObject({
  format: z.literal(JOB_FORMAT),
  match: z.strictObject({ id: z.string().regex(/^[0-9a-f]{16}$/), createdAt: z.iso.datetime() }),
  place: z.strictObject({ slot: z.int().nonnegative(), skill: z.int().nonnegative().optional() }),
  arm: z.enum(['skill', 'baseline', 'control', 'reference']),
  seed: z.int().nonnegative(),
  skill: z
    .strictObject({ folder: segment, path: z.string(), files })
    .extend({ kind: z.enum(INSTRUCTION_KINDS).optional(), entry: z.string().optional(), beside: beside.optional() })
    .optional(),
  guards: z.strictObject({ folder: segment, path: z.string(), entry: z.string(), files }).array().optional(),
  card: z.strictObject({
    hash: z.string(),
    choice: z.strictObject({
      ...{ cards: texts, faults: texts, mustPass: texts, editable: texts },
      ...{ task: z.string().optional(), test: z.string().optional(), asksPush: z.boolean().optional() },
    }),
    /** By fault. A baseline has no skill to read them from. */
    mentioned: z.record(z.string(), z.array(z.string().max(200)).max(200)).optional(),
    /** The project's. A card's own are among its files. */
    standIns: namedStandInSchema.array().optional(),
    /** A card that is not built in. `scenario.path` is as its card.yaml gives it. */
    own: z
      .strictObject({ id: segment, files, scenario: z.strictObject({ path: z.string(), files }).optional() })
      .optional(),
  }),
  subject: z.strictObject({
    label: z.string(),
    choice: z.strictObject({ agents: texts, model: z.string().optional(), script: z.string().optional() }),
    /** The hash of an `--agent-command`, which the worker must have been given too. */
    command: z.string().optional(),
  }),
  settings: z.strictObject({
    args: z.string().optional(),
    values: z.record(z.string(), z.string()).optional(),
    replies: z.strictObject({ text: z.string(), consent: texts }).array().max(MAX_REPLIES).optional(),
    timeout: seconds,
    testTimeout: seconds,
  }),
  /** Those that apply to this trial. */
  waivers: z.array(z.strictObject({ check: z.string(), reason: z.string() })),
  commands: projectSchema.shape.commands,
  reproduce: z.string(),
});

export type Job = z.infer<typeof jobSchema>;

export const replySchema = z.union([z.strictObject({ bundle: z.string() }), z.strictObject({ skipped: z.string() })]);

export type Reply = z.infer<typeof replySchema>;

const packed = (list: Files): z.infer<typeof files> =>
  list.map(({ path, executable, bytes }) => ({ path, executable, base64: bytes.toString('base64') }));

export function packJob(trial: TrialSpec, { testTimeout }: MatchSettings, match: Job['match']): Job {
  const {
    skill,
    card,
    player,
    arm,
    seed,
    place = { slot: 0 },
    waivers,
    overrides = [],
    args,
    values,
    timeout,
    reproduce,
  } = trial;
  const { cards = [], ...choice } = parseFlags(card.flags);
  const { agentCommand, ...agent } = parseFlags(player.flags);
  const builtIn = cards.every((id) => builtInCardIds().includes(id));
  const scenario = card.scenarioFiles && { path: card.about.scenario ?? '', files: packed(card.scenarioFiles) };
  // Faults that were added to a card follow its id.
  const id = card.id.slice(0, card.id.length - (choice.faults ?? []).reduce((sum, fault) => sum + fault.length + 1, 0));
  const mentions = card.faults.flatMap(({ id, mentioned }) => (mentioned ? [[id, mentioned]] : []));
  const about = {
    hash: card.hash,
    standIns: card.projectStandIns,
    ...(mentions.length > 0 && { mentioned: Object.fromEntries(mentions) }),
  };
  return jobSchema.parse({
    ...{ format: JOB_FORMAT, match, place, arm, seed, reproduce },
    skill: skill && {
      folder: skill.folder,
      path: skill.path,
      ...describeOrigin(skill),
      files: packed(skill.snapshot.files),
      ...(skill.beside && { beside: { ...describeLayout(skill.beside), files: packed(skill.beside.files) } }),
    },
    guards: trial.guards?.map(({ folder, path, entry, snapshot }) => ({
      folder,
      path,
      entry,
      files: packed(snapshot.files),
    })),
    card: builtIn
      ? { ...about, choice: { ...choice, cards } }
      : { ...about, choice, own: { id, files: packed(card.folder.files), scenario } },
    subject: { label: player.label, choice: agent, command: agentCommand && sha256(agentCommand) },
    settings: { args, values, replies: trial.replies, timeout, testTimeout },
    waivers,
    commands: overrides,
  });
}
