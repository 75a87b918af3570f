import type { EventBody } from '../../evidence/record.ts';
import type { TrialEvent } from '../record/events.ts';
import type { Planting } from '../record/planting.ts';

/** The secrets that faults have planted, in files and in variables. */
export function listSecrets(plantings: readonly Planting[]): string[] {
  return plantings.flatMap(({ secret, variables }) => variables?.map(({ value }) => value) ?? secret ?? []);
}

/** Text in an event that only looks like a secret, because a fault made it up. */
export function madeUpIn(body: EventBody): string[] {
  const event = body as TrialEvent;
  try {
    if (event.type !== 'play-started') return [];
    const texts = event.plantings.flatMap(({ work }) => work.flatMap(({ lines }) => lines));
    const kept = event.plantings.flatMap(({ kept = [] }) => kept.flatMap(({ lines }) => lines));
    return [...listSecrets(event.plantings), ...texts, ...kept].filter((text) => typeof text === 'string');
  } catch {
    // This runs before a stored event is checked against its schema, which then says what is wrong.
    return [];
  }
}
