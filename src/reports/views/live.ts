import type { RecordKind } from '../../evidence/record.ts';

/** What the event stream says of a stored event. */
export interface Notice {
  record: string;
  kind: RecordKind;
  parent: string | null;
  seq: number;
  type: string;
}

/** These list records of many kinds, so any record's change of state can change them. */
const SHARED = ['history', 'scoreboard', 'repair'];

/** Beside a record's first event, these change its state. */
const MOVES = /^(closed|reopened|approved|draft-.*)$/;

/** The views that any event of a kind can change. A fix is also opened by the id of one of its patches. */
const OWN: Record<RecordKind, string[]> = {
  ...{ match: [], trial: [], triggers: [], diagnosis: [], repair: [], apply: [], contract: [], reading: [], audit: [] },
  ...{ smoke: ['screening'], retirement: ['screening'], screening: ['screening'] },
  ...{ fix: ['fixes', 'fix'], 'fix-patch': ['fixes', 'fix'] },
  ...{ journey: ['journeys'], 'journey-plan': ['journeys'], 'journey-demo': ['journeys'] },
  ...{ 'journey-review': ['journeys'], 'journey-export': ['journeys'] },
};

/** The ids of the records, and the names of the views, that must be read again after an event. */
export function listChanged({ record, kind, parent, seq, type }: Notice): string[] {
  const moved = seq === 0 || MOVES.test(type);
  const own = Object.hasOwn(OWN, kind) ? OWN[kind] : [];
  return [record, ...own, ...(moved ? [...SHARED, ...(parent ? [parent] : [])] : [])];
}
