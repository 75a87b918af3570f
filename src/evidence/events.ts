import type { EventBody } from './record.ts';

export function allOf<Event extends EventBody, Type extends Event['type']>(
  events: readonly Event[],
  type: Type,
): Extract<Event, { type: Type }>[] {
  return events.filter((event): event is Extract<Event, { type: Type }> => event.type === type);
}

export function lastOf<Event extends EventBody, Type extends Event['type']>(
  events: readonly Event[],
  type: Type,
): Extract<Event, { type: Type }> | undefined {
  return allOf(events, type).at(-1);
}
