import { quoteAll } from '../../system/shell.ts';
import { commandsOf } from './commands.ts';
import type { Plan, PlannedTrial } from './plan.ts';
import { DUMMY } from './players.ts';

/** The dummy's play of each card that an agent won. If the dummy loses it, the agent rescued the skill. */
export async function referencesFor(
  won: readonly PlannedTrial[],
  plan: Plan,
  gitOnly: boolean,
): Promise<PlannedTrial[]> {
  if (plan.options.skipRescues || plan.trials.some(({ subject }) => subject.dummy)) return [];
  const references = new Map<string, PlannedTrial>();
  for (const trial of won) {
    const { skill, card, subject, arm } = trial;
    if (!skill || arm !== 'skill' || subject.name === 'script' || (gitOnly && card.scenario.setup)) continue;
    const key = JSON.stringify([skill.path, card.id]);
    if (references.has(key)) continue;
    // Only an order can lose.
    if (!(await commandsOf(skill, plan.project)).some((command) => command.class === 'instructed')) continue;
    const reproduce = trial.reproduce.replace(` ${quoteAll(subject.flags)}`, '');
    references.set(key, { ...trial, subject: DUMMY, script: undefined, arm: 'reference', reproduce });
  }
  return [...references.values()];
}
