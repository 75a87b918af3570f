import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { readTrial, type TrialResult } from '../arena/results/trial.ts';
import type { Store } from '../evidence/store.ts';
import { memoizeByObject } from '../system/memoize.ts';

const MATCHES = 3;
const TRIALS_AT_ONCE = 20;

/** A trial that has ended never changes, so a large match is not read and checked afresh for each new event. */
export class EndedTrials {
  private readonly matches = new Map<string, Map<string, TrialResult>>();

  constructor(private readonly store: Store) {}

  /** Reads in slices, so that other requests and running trials go on meanwhile. */
  async of(match: string): Promise<ReadonlyMap<string, TrialResult>> {
    const known = this.matches.get(match) ?? new Map<string, TrialResult>();
    this.matches.delete(match);
    this.matches.set(match, known);
    for (const old of [...this.matches.keys()].slice(0, -MATCHES)) this.matches.delete(old);
    for (const { id, kind, state } of this.store.children(match)) {
      const ended = state !== 'running' && state !== 'staged';
      if (kind !== 'trial' || !ended || known.has(id)) continue;
      known.set(id, readTrial(this.store, id));
      if (known.size % TRIALS_AT_ONCE === 0) await yieldToOthers();
    }
    return known;
  }
}

/** Every route of a store shares them. */
export const findEndedTrials = memoizeByObject((store: Store) => new EndedTrials(store));
