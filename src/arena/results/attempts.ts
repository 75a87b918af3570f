import { lastOf } from '../../evidence/record.ts';
import type { Arm, Slot } from '../record/events.ts';
import type { MatchEvent, MatchOpened, Stop } from '../record/match.ts';

/** A match's opening as it stands now, and why its latest run stopped, if it did. */
export function readStatus(events: readonly MatchEvent[]): { opened: MatchOpened | undefined; stop: Stop | undefined } {
  const [opened, replanned] = [lastOf(events, 'match-opened'), lastOf(events, 'match-replanned')];
  const stop = lastOf(events.slice(events.findLastIndex(({ type }) => type === 'reopened') + 1), 'match-stopped');
  return {
    opened: opened && { ...opened, ...replanned, type: 'match-opened' },
    stop: stop && { code: stop.code, message: stop.message },
  };
}

export interface Attempt {
  arm: Arm;
  place?: Slot | undefined;
}

/** A reference trial has the slot of the victory that called for it. */
export const toKey = ({ arm, place }: Attempt): string => `${place?.slot}${arm === 'reference' ? 'r' : ''}`;

/** Of attempts in the order that they were made, each slot's last one, in the order of the plan. */
export function lastAttempts<T extends Attempt>(attempts: readonly T[], opened: MatchOpened | undefined): T[] {
  if (!opened?.whole && attempts.every(({ place }) => !place)) return [...attempts];
  // One with no place was killed before its first event, so it never began.
  const last = new Map(attempts.flatMap((attempt) => (attempt.place ? [[toKey(attempt), attempt] as const] : [])));
  return [...last.values()].sort((a, b) => (a.place?.slot ?? 0) - (b.place?.slot ?? 0));
}
