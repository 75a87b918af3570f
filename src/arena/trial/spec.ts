import type { Player, PlaySpec } from '../players/player.ts';
import type { Advice } from '../record/advice.ts';
import type { TrialOpened } from '../record/events.ts';
import type { TrialLog } from '../workspace/observe/log.ts';

/** All that one trial needs to know. */
export interface TrialSpec extends PlaySpec, Pick<TrialOpened, 'arm' | 'waivers' | 'rematch' | 'place'> {
  player: Player;
  /** Asks a model about the trial once it is played. It never throws. */
  grader?: { via: string; grade(log: TrialLog, signal: AbortSignal): Promise<Advice> } | undefined;
  /** The command line that runs this trial again. */
  reproduce: string;
}

export function labelTrial({ skill, card, player, seed, arm }: TrialSpec): string {
  const how = [player.unattended ? 'by hand' : player.label, `seed ${seed}`, ...(arm === 'skill' ? [] : [arm])];
  return `${skill?.name ?? 'no skill'} on ${card.id} (${how.join(', ')})`;
}
