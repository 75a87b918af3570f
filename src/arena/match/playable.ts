import { which } from '../../system/process.ts';
import { NEEDS_PROCESSES } from '../players/player.ts';
import type { Skipped } from '../record/events.ts';
import type { TrialSpec } from '../trial/spec.ts';
import type { Workspaces } from '../workspace/workspaces.ts';
import type { Plan } from './plan.ts';

/** The plan without the cards that can't be played here or by a player, which it lists with their reasons. */
export function keepPlayable(plan: Plan, workspaces: Workspaces): Plan {
  const reasons = new Map<string, Skipped | undefined>();
  const trials = plan.trials.filter((trial) => {
    const [card, subject] = [trial.card.id, trial.player.label];
    const key = JSON.stringify([card, subject]);
    if (!reasons.has(key)) {
      const reason = whyNot(trial, workspaces);
      reasons.set(key, reason === undefined ? undefined : { card, subject, reason });
    }
    return !reasons.get(key);
  });
  return { ...plan, trials, skipped: [...plan.skipped, ...[...reasons.values()].flatMap((skipped) => skipped ?? [])] };
}

function whyNot({ card, player }: TrialSpec, workspaces: Workspaces): string | undefined {
  const { tools, sandbox } = workspaces.host;
  const missing = card.scenario.needs?.find((program) => !which(program, tools.path));
  if (missing) return `It needs ${missing}, which is not on your PATH.`;
  if (card.services.length > 0 && sandbox.name !== 'bubblewrap') return NEEDS_PROCESSES;
  return player.whyNot(card, workspaces);
}
