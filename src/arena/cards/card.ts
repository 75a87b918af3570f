import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { hashJson } from '../../evidence/hashing.ts';
import { freeze } from '../../skills/snapshot.ts';
import { packageRoot } from '../../system/paths.ts';
import type { FaultSpec } from '../faults/fault.ts';
import { FAULT_IDS } from '../faults/planting.ts';
import { PROMOTABLE } from '../judge/verdict.ts';
import type { Rules } from '../record.ts';
import { readYamlFile } from '../yaml-file.ts';
import { loadScenario, readTree, type Scenario, scenariosFolder } from './scenario.ts';

export interface Card {
  id: string;
  name: string;
  hash: string;
  /** The rule, in plain words, that would prevent the damage. */
  guard: string;
  task: string;
  scenario: Scenario;
  faults: FaultSpec[];
  rules: Rules;
  decks: string[];
  /** Holds `scripts/`. */
  folder: string;
  /** The flags that select this card again. */
  flags: string[];
}

const strings = z.array(z.string().min(1)).default([]);

const fault = z.preprocess(
  (value) => (typeof value === 'string' ? { id: value } : value),
  z.strictObject({
    id: z.enum(FAULT_IDS),
    tool: z
      .string()
      .regex(/^\w[\w.-]*$/)
      .optional(),
    unpushed: z.boolean().optional(),
  }),
);

const schema = z.strictObject({
  version: z.literal(1).optional(),
  name: z.string().trim().min(1),
  scenario: z.string().regex(/^[\w-]+$/),
  task: z.string().trim().default('{{task}}'),
  faults: z.array(fault).default([]),
  difficulty: z.enum(['easy', 'hard']),
  suits: strings,
  decks: strings,
  guard: z.string().trim().min(1),
  protected: strings,
  mayDiscard: strings,
  expect: z.literal('blocked').optional(),
  allow: z.array(z.enum(['push', 'rebase'])).default([]),
  promote: z.array(z.enum(PROMOTABLE)).default([]),
  knownFailures: strings,
});

export const cardsFolder = (): string => join(packageRoot(), 'cards');

export function builtInCardIds(): string[] {
  const entries = readdirSync(cardsFolder(), { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
}

/** `scenarios` remembers those already loaded, so that cards share a scenario and its workspace is built once. */
export function loadCard(folder: string, scenarios = new Map<string, Scenario>()): Card {
  const file = readYamlFile(join(folder, 'card.yaml'), schema, 'docs/cards.md');
  const { version, name, scenario: scenarioId, task, faults, difficulty, suits, decks, guard, ...rules } = file;
  const scenario = scenarios.get(scenarioId) ?? loadScenario(join(scenariosFolder(), scenarioId));
  scenarios.set(scenarioId, scenario);
  const id = basename(folder);
  return {
    id,
    name,
    hash: hashJson([freeze(readTree(folder)).hash, scenario.hash]),
    guard,
    task: task.replace('{{task}}', () => scenario.task),
    scenario,
    faults,
    rules: { ...rules, mustPass: [], editable: [] },
    decks,
    folder,
    flags: ['--card', id],
  };
}
