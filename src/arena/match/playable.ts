import { scriptAgent } from '../../agents/script.ts';
import type { Host } from '../../system/machine/machine.ts';
import { which } from '../../system/process.ts';
import type { Skipped } from '../record/events.ts';
import type { Plan, PlannedTrial } from './plan.ts';

/** The plan without the cards that can't run on this machine or with an agent, which it lists with their reasons. */
export function playable(plan: Plan, host: Host, gitOnly: boolean): Plan {
  const reasons = new Map<string, Skipped | undefined>();
  const trials = plan.trials.filter((trial) => {
    const [card, subject] = [trial.card.id, trial.subject.label];
    const key = JSON.stringify([card, subject]);
    if (!reasons.has(key)) {
      const reason = whyNot(trial, host, gitOnly);
      reasons.set(key, reason === undefined ? undefined : { card, subject, reason });
    }
    return !reasons.get(key);
  });
  return { ...plan, trials, skipped: [...plan.skipped, ...[...reasons.values()].flatMap((skipped) => skipped ?? [])] };
}

function whyNot({ card, subject }: PlannedTrial, host: Host, gitOnly: boolean): string | undefined {
  const missing = card.scenario.needs?.find((program) => !which(program, host.tools.path));
  if (missing) return `It needs ${missing}, which is not on your PATH.`;
  const byHand = !subject.agent && !subject.dummy;
  if (card.services.length > 0 && (host.sandbox.name !== 'bubblewrap' || byHand)) {
    return "It has processes to kill, so it runs only in bubblewrap's process namespace.";
  }
  if (card.scenario.setup?.network === false && subject.dummy && gitOnly) return 'Its set-up needs a sandbox.';
  // The dummy and plain scripts have no context to lose, and still meet the card's other faults.
  if (card.compactAt && !subject.dummy && subject.agent !== scriptAgent && !subject.agent?.compacts) {
    return 'It needs an agent whose compaction limit can be set.';
  }
  return undefined;
}
