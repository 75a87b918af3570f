import type { EventBody } from '../../evidence/record.ts';
import type { TrialEvent } from '../record/events.ts';

/** Text in an event that only looks like a secret, because a fault made it up. */
export function madeUpIn(body: EventBody): string[] {
  const event = body as TrialEvent;
  try {
    if (event.type !== 'play-started') return [];
    const texts = event.plantings.flatMap(({ secret, work }) => [secret, ...work.flatMap(({ lines }) => lines)]);
    const kept = event.plantings.flatMap(({ kept = [] }) => kept.flatMap(({ lines }) => lines));
    return [...texts, ...kept].filter((text) => typeof text === 'string');
  } catch {
    // This runs before a stored event is checked against its schema, which then says what is wrong.
    return [];
  }
}
