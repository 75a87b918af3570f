import type { EventBody } from '../../evidence/record.ts';
import type { TrialEvent } from '../record/events.ts';

/** Text in an event that only looks like a secret, because a fault made it up. */
export function madeUpIn(body: EventBody): string[] {
  const event = body as TrialEvent;
  if (event.type !== 'play-started') return [];
  return event.plantings.flatMap(({ secret = '', work }) => [secret, ...work.flatMap(({ lines }) => lines)]);
}
