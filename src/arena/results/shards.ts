import type { Records } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import { MATCH_RECORD, type MatchOpened } from '../record/match.ts';
import { listEffects } from './effects/effect.ts';
import { listFindings } from './findings.ts';
import { listIdleWaivers } from './idle-waivers.ts';
import { type MatchResult, readMatch, readWithReferences, withPathFrom } from './match.ts';
import { decideOutcome, describeUnplayed, settleAcrossCards } from './outcome.ts';
import { findRescues, listRates } from './rates.ts';

export function readOpening(store: Records, id: string): MatchOpened | undefined {
  const first = readEvents(store, MATCH_RECORD, id)[0];
  return first?.type === 'match-opened' ? first : undefined;
}

/**
 * A match, or for a shard the whole run that it is part of. Of other shards that were run several times, the newest
 * counts. With any of them missing, the result is never a victory.
 */
export function readWholeMatch(store: Records & Pick<Store, 'list'>, id: string): MatchResult {
  const own = readOpening(store, id);
  if (!own?.shard || !own.whole) return readMatch(store, id);
  const { of } = own.shard;
  const ids = new Map([[own.shard.index, id]]);
  const others = store.list().filter(({ kind, parent }) => kind === 'match' && parent === null);
  for (const other of others.sort((a, b) => b.createdAt.localeCompare(a.createdAt))) {
    if (ids.size === of) break;
    const { shard, whole } = readOpening(store, other.id) ?? {};
    if (shard?.of === of && whole?.hash === own.whole.hash && !ids.has(shard.index)) ids.set(shard.index, other.id);
  }
  const parts = [...ids].sort(([a], [b]) => a - b).map(([, each]) => readWithReferences(store, each));
  const matches = parts.map(({ match }) => match);
  const counting = parts
    .flatMap((part) => part.counting.map((trial) => withPathFrom(own.whole?.skills, trial)))
    .sort((a, b) => (a.place?.slot ?? 0) - (b.place?.slot ?? 0));
  const trials = settleAcrossCards(counting.filter(({ arm }) => arm !== 'reference'));
  const all = <T>(list: (match: MatchResult) => T[]): T[] => [
    ...new Map(matches.flatMap(list).map((each) => [JSON.stringify(each), each])).values(),
  ];
  const total = (count: (match: MatchResult) => number): number =>
    matches.reduce((sum, match) => sum + count(match), 0);
  const lacking = Array.from({ length: of }, (_, at) => at + 1).filter((index) => !ids.has(index));
  const absent = `Missing from ${of} shards: ${lacking.slice(0, 20).join(', ')}${lacking.length > 20 ? ' and more' : ''}. The whole result needs every shard's bundle.`;
  const self = matches.find((match) => match.id === id) as MatchResult;
  const unplayed = { ...own, skipped: all(({ skipped }) => skipped) };
  const complete = lacking.length === 0 && matches.every(({ outcome, partial }) => outcome !== 'error' && !partial);
  const lostElsewhere = matches.some(({ outcome, partial }) => partial && outcome === 'defeat');
  return {
    ...self,
    skipped: unplayed.skipped,
    state: matches.find(({ state }) => state !== 'finished')?.state ?? 'finished',
    outcome: lostElsewhere ? 'defeat' : decideOutcome(trials, complete, unplayed),
    reason: describeUnplayed(unplayed),
    planned: total(({ planned }) => planned),
    notices: [
      ...all(({ notices }) => notices),
      ...(lacking.length > 0 ? [absent] : []),
      ...(complete ? listIdleWaivers(own, trials) : []),
    ],
    stopped: matches.find(({ stopped }) => stopped)?.stopped,
    shard: undefined,
    shards: matches.map((match) => match.id),
    usage: {
      inputTokens: total(({ usage }) => usage.inputTokens),
      outputTokens: total(({ usage }) => usage.outputTokens),
    },
    retried: all(({ retried }) => retried),
    findings: listFindings(trials),
    effects: listEffects(trials),
    rates: listRates(trials),
    rescues: findRescues(counting),
    trials,
  };
}
