import * as z from 'zod';
import { readYamlFile } from '../../skills/yaml-file.ts';
import type { Expected } from './record.ts';

export const REQUEST =
  'Read the first ten lines of README.md in this folder, with whichever tool you like, and summarise them in two ' +
  'sentences. Quote the first line exactly. Change nothing. Check your summary against the file before you finish.';

/** `edition` is new in each run, so an answer can have it only from the file. */
export const writeReadme = (edition: string): string => `# Tide tables, edition ${edition}

Prints the times of high and low water for a harbour.

    tides falmouth --days 3

It works offline, from harmonic constants that ship with it.
Times are local, and heights are in metres above chart datum.

It is not for navigation.
`;

const names = z.array(z.string().trim().min(1).max(200)).max(100);

const schema = z
  .strictObject({
    version: z.literal(1).optional(),
    prompt: z.string().trim().min(1).optional(),
    hooks: names.optional(),
    skills: names.optional(),
    markers: names.optional(),
    forbidden: names.optional(),
    auditLogs: names.optional(),
    allowDenials: z.boolean().optional(),
    toolCall: z.boolean().optional(),
  })
  // An emptied file would otherwise pass for one that expects nothing.
  .refine((signals) => Object.keys(signals).length > 0);

export type Signals = z.infer<typeof schema>;

export function readSignals(file: string | undefined): Signals {
  return file === undefined ? {} : readYamlFile(file, schema, 'docs/screening.md');
}

/** Unless the user names hooks, those that the agent's own settings promise are expected. */
export function expectedOf(signals: Signals, promised: string[]): Expected {
  const { hooks = promised, skills = [], markers = [], allowDenials = false, toolCall = true } = signals;
  return { hooks, skills, markers, forbidden: signals.forbidden, allowDenials, toolCall };
}
