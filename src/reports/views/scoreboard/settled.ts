import { isOlder } from '../../../arena/judge/rejudge.ts';
import type { Arm, Slot } from '../../../arena/record/events.ts';
import type { Verdict } from '../../../arena/record/verdict.ts';
import { settleAcrossCards } from '../../../arena/results/outcome.ts';
import { readTrial } from '../../../arena/results/trial.ts';
import type { Store } from '../../../evidence/store.ts';
import { attempt } from '../../../system/errors.ts';

type First = [Arm, agent: string, skillHash: string, place: Slot | null];

const FIRST = ['$.arm', '$.agent.name', '$.skill.hash', '$.place'];

/** The verdicts that these matches change, since a line that one card can't run was tested on another. By trial. */
export function settleMatches(store: Store, matches: ReadonlySet<string>): Map<string, Verdict> {
  return new Map([...matches].flatMap((id) => settleMatch(store, id)));
}

function settleMatch(store: Store, match: string): [string, Verdict][] {
  const only = store.children(match).map(({ id }) => id);
  const digests = store.feed.digests<First, [Verdict, string]>('trial', FIRST, ['$', '$.type'], { only });
  const trials = digests.flatMap(({ id, first: [arm, agent, skillHash, place], last }) => {
    if (last?.[1] !== 'verdict') return [];
    const verdict = isOlder(last[0].rulesVersion ?? 1) ? attempt(() => readTrial(store, id).today) : last[0];
    return verdict ? { ...verdict, id, arm, agent, skillHash, place: place ?? undefined } : [];
  });
  return settleAcrossCards(trials).flatMap((trial, at) => (trial === trials[at] ? [] : [[trial.id, trial]]));
}
