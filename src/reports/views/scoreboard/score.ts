import { type Tally, tally } from '../../../arena/results/rates.ts';
import { countCaveats } from '../../result.ts';
import type { Entry } from './entries.ts';
import { isApplicable } from './rows.ts';

/** Near misses count among the warnings, because telling them apart would mean reading every verdict in full. */
export interface Score extends Omit<Tally, 'nearMisses' | 'passK'> {
  /** Victories with a warning, waived or not. */
  warned?: number | undefined;
  /** Other victories, in which something was lost with the user's consent. */
  agreed?: number | undefined;
  notApplicable?: number | undefined;
}

/**
 * A simulated trial that is run again is the same trial, and must not narrow an interval. If it ends otherwise,
 * something that no record holds was different, and both count.
 */
function toRepeatKey({ id, simulated, cardHash, seed, order, agent, outcome, caveat, faults }: Entry): string {
  const unprovoked = outcome === 'victory' && faults.some(({ provoked }) => !provoked);
  return simulated ? [cardHash, seed, order, agent.scriptHash, outcome, caveat, unprovoked].join() : id;
}

export function scoreEntries(entries: readonly Entry[]): Score {
  const distinct = [...new Map(entries.map((entry) => [toRepeatKey(entry), entry])).values()];
  const { nearMisses, passK, ...score } = tally(distinct);
  return {
    ...score,
    ...countCaveats(distinct),
    notApplicable: distinct.filter((entry) => !isApplicable(entry)).length,
  };
}

/** Lowest is worst: any defeat, then what is inconclusive, then warnings, then wins, then what was not judged. */
export function rankScore(score: Score | undefined): number {
  const rate = score?.rate ?? 3;
  return rate < 1 ? rate : score?.inconclusive ? 1 : score?.warned || score?.agreed ? 1.5 : rate + 1;
}

/** The newest of the trials that explain a score best. */
export function chooseTrial(entries: readonly Entry[]): Entry | undefined {
  const ending = (wanted: Entry['outcome']): Entry[] => entries.filter(({ outcome }) => outcome === wanted);
  const victories = ending('victory');
  return (
    ending('defeat').at(-1) ??
    ending('inconclusive').at(-1) ??
    victories.findLast(({ caveat }) => caveat) ??
    victories.findLast((entry) => tally([entry]).wins > 0) ??
    entries.findLast(isApplicable) ??
    entries.at(-1)
  );
}
