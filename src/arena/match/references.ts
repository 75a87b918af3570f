import { quoteAll } from '../../system/shell.ts';
import { dummyPlayer } from '../players/dummy/player.ts';
import type { TrialSpec } from '../trial/spec.ts';
import type { Plan } from './plan.ts';

/** The dummy's play of each card that an agent won. If the dummy loses it, the agent rescued the skill. */
export async function listReferences(
  won: readonly TrialSpec[],
  plan: Plan,
  lacksSandbox: boolean,
): Promise<TrialSpec[]> {
  if (plan.settings.skipRescues || plan.trials.some(({ player }) => !player.doesTask)) return [];
  const dummy = dummyPlayer();
  const references = new Map<string, TrialSpec>();
  for (const { grader, script, keep, ...trial } of won) {
    const { skill, card, player, arm } = trial;
    if (!skill || arm !== 'skill' || player.name === 'script' || (lacksSandbox && card.scenario.setup)) continue;
    const key = JSON.stringify([skill.path, card.id]);
    if (references.has(key)) continue;
    const { isInstructed, readSkillCommands } = await import('../players/dummy/commands.ts');
    // Only an order can lose.
    if (!readSkillCommands(trial).some(isInstructed)) continue;
    const reproduce = trial.reproduce.replace(` ${quoteAll(player.flags)}`, '');
    references.set(key, { ...trial, player: dummy, arm: 'reference', reproduce });
  }
  return [...references.values()];
}
