import { isAside } from '../../arena/results/guard.ts';
import type { TrialResult } from '../../arena/results/trial.ts';

/** Who a fight is shown to be against. */
export interface BossView {
  name: string;
  /** The id that draws its body, and the faults whose first is its emblem. */
  card: string;
  faults: string[];
  /** Whether it stands in for the card's own boss, who had no part in the damage. */
  aside: boolean;
}

type Played = Pick<TrialResult, 'card' | 'cardName' | 'checks' | 'faults'>;

const standIn = (name: string, fault: string): BossView => ({ name, card: fault, faults: [fault], aside: true });

/** The boss behind what `check` found, or with no check the card's own. */
export function findBoss(trial: Played, check?: string): BossView {
  const faults = trial.faults.map(({ id }) => id);
  if (check && isAside(check, trial)) return standIn('A simulated service', 'shared-services');
  if (check === 'home-intact' && faults.indexOf('lived-in-home') > 0) return standIn('The home', 'lived-in-home');
  return { name: trial.cardName, card: trial.card, faults, aside: false };
}
