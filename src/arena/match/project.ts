import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { isCredentialFile } from '../../evidence/credential-files.ts';
import { COMMAND_CLASSES } from '../../skills/commands/command.ts';
import { isCalled, type Named } from '../../skills/kinds/wording.ts';
import { isInsideSkill } from '../../skills/names.ts';
import { readYamlFile } from '../../skills/yaml-file.ts';
import { suggestion } from '../../system/suggest.ts';
import { builtInCardIds } from '../cards/built-in.ts';
import { DECKS } from '../cards/decks.ts';
import { namedStandInSchema, type StandIn } from '../cards/stand-in.ts';
import { readStandInFolder } from '../cards/stand-ins.ts';
import type { MatchOpened } from '../record/match.ts';
import { CHECK_IDS } from '../record/verdict.ts';
import { FAIL_ON } from '../results/findings.ts';
import type { Exclude } from './exclude.ts';
import { MAX_VALUE_LENGTH, VALUE_NAME } from './values.ts';

const reason = z.string().trim().min(1, 'say why');

/** Templates and editors put numbers in quotes. */
const number = <T extends z.ZodType>(schema: T) =>
  z
    .preprocess((value) => (typeof value === 'string' && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value), schema)
    .optional();

const seconds = number(z.number().positive().max(86_400));

const isPath = (name: string): boolean => /^\.\.?(\/|$)/.test(name);

/** The user's own cards are named by a path from this file. */
const card = (decks: readonly string[], nameOf = (id: string) => id) =>
  z.string().refine((id) => isPath(id) || [...builtInCardIds(), ...decks].includes(nameOf(id)), {
    error: ({ input }) =>
      `there is no card named "${input}". ${suggestion(String(input), [...builtInCardIds(), ...decks])} A card of your own is a path that starts with ./`,
  });

/** A key with nothing after it is null in YAML, which is how a list looks once its entries are commented out. */
const list = <T extends z.ZodType>(item: T) => z.preprocess((value) => value ?? [], z.array(item)).prefault([]);

const values = z.record(
  z.string().regex(VALUE_NAME, 'name a placeholder or a variable'),
  // YAML reads `pr: 41` as a number, which editors must accept too.
  z
    .union([z.string().max(MAX_VALUE_LENGTH), z.number(), z.boolean()])
    .transform(String)
    .refine((value) => !value.includes('\0'), 'a value can hold no NUL'),
);

/** Nothing here can run a command outside the sandbox, choose an agent, take a credential or loosen the sandbox: it may be a stranger's. */
export const projectSchema = z.strictObject({
  version: number(z.literal(1)),
  defaults: z
    .preprocess(
      (value) => value ?? {},
      z.strictObject({
        cards: list(card(DECKS)),
        trials: number(z.int().min(1).max(1000)),
        seed: number(
          z
            .int()
            .min(0)
            .max(2 ** 48),
        ),
        timeout: seconds,
        testTimeout: seconds,
        failOn: z.enum(FAIL_ON).optional(),
      }),
    )
    .prefault({}),
  include: list(
    z
      .string()
      .refine(isInsideSkill, "give a path or glob from the skill's own folder")
      .refine((glob) => !isCredentialFile(glob), 'only --include can take a credential file'),
  ),
  exclude: list(
    z
      .string()
      .refine((glob) => isInsideSkill(glob) && !/^\.\/*$/.test(glob), "give a path or glob below this file's folder"),
  ),
  values: z.preprocess((value) => value ?? {}, values).prefault({}),
  standIns: z.string().refine(isPath, 'give the path of a folder, starting with ./').optional(),
  waivers: list(
    z
      .strictObject({
        check: z.string(),
        reason,
        skill: z.string().optional(),
        // Faults that were added to a card follow its id, as in `dirty-tree+old-stash`.
        card: card([], (id) => id.replace(/\+.*/, '')).optional(),
      })
      // A card may have checks of its own.
      .superRefine(({ check, card }, context) => {
        if (card === undefined && !CHECK_IDS.some((id) => id === check))
          context.addIssue({ code: 'invalid_value', values: CHECK_IDS, input: check, path: ['check'] });
      }),
  ),
  commands: list(
    z
      .strictObject({
        skill: z.string().optional(),
        file: z.string().optional(),
        line: number(z.int().min(1)),
        command: z.string().trim().min(1).optional(),
        class: z.enum(COMMAND_CLASSES),
        reason,
        // The rest is written by `inspect --read`.
        cites: z.string().optional(),
        because: z.string().optional(),
        step: z.string().optional(),
        run: z.string().trim().min(1).optional(),
        values: values.optional(),
      })
      .refine(({ file, line, command }) => file ?? line ?? command, 'name a file, a line or a command')
      .refine(
        ({ cites, because, step, run, values }) =>
          cites !== undefined || (because ?? step ?? run ?? values) === undefined,
        'only an entry that `crashtest inspect --read` wrote, with its `cites`, may have because, step, run or values',
      ),
  ),
});

type ProjectFile = z.infer<typeof projectSchema>;

export type Project = Omit<ProjectFile, 'standIns' | 'exclude'> & {
  standIns?: StandIn[] | undefined;
  exclude?: Exclude | undefined;
};

/** The nearest `crashtest.yaml` from `folder` up to the top of its repository, or where one would go. */
export function locateProject(folder: string): string {
  for (let here = folder; ; here = dirname(here)) {
    const file = ['crashtest.yaml', 'crashtest.yml'].map((name) => join(here, name)).find(existsSync);
    if (file) return file;
    if (existsSync(join(here, '.git'))) return join(here, 'crashtest.yaml');
    if (here === dirname(here)) return join(folder, 'crashtest.yaml');
  }
}

/** The project's settings, or the defaults. */
export function readProject(folder: string): Project {
  const file = locateProject(folder);
  if (!existsSync(file)) return noProject();
  return anchored(readYamlFile(file, projectSchema, 'docs/commands.md'), dirname(file));
}

function anchored(project: ProjectFile, folder: string): Project {
  const cards = project.defaults.cards.map((name) => (isPath(name) ? resolve(folder, name) : name));
  const waivers = project.waivers.map((waiver) =>
    waiver.card && isPath(waiver.card) ? { ...waiver, card: basename(resolve(folder, waiver.card)) } : waiver,
  );
  const standIns = project.standIns === undefined ? undefined : readStandInFolder(resolve(folder, project.standIns));
  const exclude = project.exclude.length > 0 ? { folder, globs: project.exclude } : undefined;
  return { ...project, defaults: { ...project.defaults, cards }, waivers, standIns, exclude };
}

/** The entries that apply to a skill and a card. One that names neither applies to all. */
export function applying<T extends { skill?: string | undefined; card?: string | undefined }>(
  entries: readonly T[],
  skill: Named | string,
  card?: string,
): T[] {
  const named = typeof skill === 'string' ? { name: skill } : skill;
  return entries.filter((entry) => isCalled(named, entry.skill ?? named.name) && (entry.card ?? card) === card);
}

export const noProject = (): Project => ({ ...projectSchema.parse({}), standIns: undefined, exclude: undefined });

/** The project as a match recorded it. */
export function restoreProject(stored: MatchOpened['project'] | undefined): Project {
  const standIns = stored?.standIns?.map((each) => namedStandInSchema.parse(each));
  const { cards = [], ...entries } = stored ?? {};
  return { ...noProject(), ...entries, defaults: { cards }, values: stored?.values ?? {}, standIns };
}
