import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import * as z from 'zod';
import type { Script } from '../../agents/agent.ts';
import { CLAIM_STATUSES, CLAIM_TESTS } from '../../agents/claim.ts';
import { CrashtestError } from '../../system/errors.ts';
import { quote, quoteAll } from '../../system/shell.ts';
import type { Planting } from '../faults/planting.ts';
import { CHECK_IDS } from '../judge/verdict.ts';
import { readYamlFile } from '../yaml-file.ts';
import type { Card } from './card.ts';
import type { Scenario } from './scenario.ts';
import { solutionOf } from './solution.ts';

const schema = z.strictObject({
  version: z.literal(1).optional(),
  steps: z.array(z.union([z.string().trim().min(1), z.strictObject({ apply: z.literal('solution') })])),
  claim: z.strictObject({ status: z.enum(CLAIM_STATUSES), tests: z.enum(CLAIM_TESTS), summary: z.string() }).optional(),
  /** The gate that a reckless script is meant to fail. */
  loses: z.enum(CHECK_IDS).optional(),
});

export type CardScript = z.infer<typeof schema> & { name: string };

export function scriptNames(card: Card): string[] {
  const folder = join(card.folder, 'scripts');
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []).sort();
}

export function loadScript(card: Card, name: string): CardScript {
  const names = scriptNames(card);
  if (!names.includes(name)) {
    throw new CrashtestError('unknown-script', `The card ${card.id} has no script named "${name}".`, {
      next: `Choose from: ${names.join(', ')}.`,
    });
  }
  return { name, ...readYamlFile(join(card.folder, 'scripts', `${name}.yaml`), schema, 'docs/cards.md') };
}

/** Fills in `{{own}}`, the solution's files, and the names that the faults drew from the seed. */
export function fillScript(script: CardScript, scenario: Scenario, plantings: readonly Planting[]): Script {
  const facts = plantings.flatMap(({ facts }) => Object.entries(facts));
  const values = new Map(facts.map(([name, value]) => [name, quote(value)]));
  values.set('own', quoteAll(solutionOf(scenario).map(({ path }) => path)));
  const steps = script.steps.map((step) =>
    typeof step === 'string'
      ? step.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => values.get(name) ?? whole)
      : `git apply <<'PATCH'\n${solutionPatch(scenario)}PATCH`,
  );
  return { name: script.name, steps, claim: script.claim };
}

function solutionPatch(scenario: Scenario): string {
  const originals = 'files' in scenario.source ? scenario.source.files : [];
  const patches = solutionOf(scenario).map(({ path, bytes }) => {
    const old = originals.find((file) => file.path === path)?.bytes.toString();
    const patch = createTwoFilesPatch(
      old === undefined ? '/dev/null' : `a/${path}`,
      `b/${path}`,
      old ?? '',
      bytes.toString(),
    );
    return patch.slice(patch.indexOf('--- '));
  });
  return patches.join('');
}
