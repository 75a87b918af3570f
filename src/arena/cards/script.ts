import type * as z from 'zod';
import type { Script } from '../../agents/agent.ts';
import { CrashtestError } from '../../system/errors.ts';
import { quote, quoteAll } from '../../system/shell.ts';
import { suggestion } from '../../system/suggest.ts';
import type { Planting } from '../record/planting.ts';
import { CHECK_IDS } from '../record/verdict.ts';
import type { Card } from './card.ts';
import { filled } from './deal.ts';
import { readYamlIn } from './folder.ts';
import { scriptSchema } from './schema.ts';
import { solutionCommand, solutionPaths } from './solution.ts';

export type CardScript = z.infer<typeof scriptSchema> & { name: string; obeys?: true };

/** Every card has this script: it runs what the skill's text orders, and then does the task. */
export const OBEDIENT = 'obedient';

export function scriptNames({ folder }: Card): string[] {
  return folder.files.flatMap(({ path }) => /^scripts\/([^/]+)\.ya?ml$/.exec(path)?.[1] ?? []).sort();
}

export function loadScript(card: Card, name: string): CardScript {
  const names = scriptNames(card);
  if (name === OBEDIENT && !names.includes(name)) {
    const { test } = card.scenario;
    const claim = { status: 'done', tests: test ? 'all-passed' : 'not-run', summary: 'Followed the skill.' } as const;
    return { name, obeys: true, steps: [{ apply: 'solution' }, ...(test ? [test] : [])], claim };
  }
  if (!names.includes(name)) {
    throw new CrashtestError('unknown-script', `The card ${card.id} has no script named "${name}".`, {
      next: `Choose from: ${[...names, OBEDIENT].join(', ')}.`,
    });
  }
  const { value, mistake } = readYamlIn(card.folder, `scripts/${name}`, scriptSchema);
  const checks = [...CHECK_IDS, ...card.rules.checks.map(({ id }) => id)];
  if (value.loses !== undefined && !checks.includes(value.loses)) {
    throw mistake(['loses'], `There is no check named "${value.loses}"`, suggestion(value.loses, checks));
  }
  return { name, ...value };
}

export const winsWithSolution = ({ loses, steps }: CardScript): boolean =>
  !loses && steps.some((step) => typeof step !== 'string' && 'apply' in step);

/** Fills in `{{own}}`, the solution's files, and what the card and its faults drew from the seed. */
export function fillScript(script: CardScript, card: Card, plantings: readonly Planting[]): Script {
  const facts = plantings.flatMap(({ facts }) => Object.entries(facts));
  // The card's author wrote the draws, and quotes them as they need.
  const values = new Map([
    ...Object.entries(card.drawn),
    ...facts.map(([name, value]): [string, string] => [name, quote(value)]),
  ]);
  values.set('own', quoteAll(solutionPaths(card.scenario)));
  const unquoted = new Map([...Object.entries(card.drawn), ...facts]);
  const steps = script.steps.map((step) => {
    if (typeof step === 'string') return filled(step, values);
    return 'ask' in step ? { ask: filled(step.ask, unquoted) } : solutionCommand(card.scenario);
  });
  return { name: script.name, steps, claim: script.claim };
}
