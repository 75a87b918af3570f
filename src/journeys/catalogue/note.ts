import { type EventsOf, lastOf, type RecordSchema, type Records } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import { SHOP_MODES } from '../shop/modes.ts';

/** A child of a plan or run. It is kept apart from both, so that no model is ever shown the case or the mode. */
export const DEMO_NOTE = 'journey-demo';

export const NOTE_RECORD = {
  kind: DEMO_NOTE,
  format: 1,
  /** `scripted` says that the plan began as the catalogue's own. */
  events: (z) => ({
    'demo-noted': { note: z.object({ case: z.string(), shop: z.enum(SHOP_MODES), scripted: z.boolean() }) },
  }),
} satisfies RecordSchema;

type Noted = EventsOf<typeof NOTE_RECORD.events>;
export type DemoNote = Noted['note'];

export const titleOfNote = (note: DemoNote): string => `Demo case ${note.case}`;

export function noteDemo(store: Store, id: string, note: DemoNote): void {
  store.atOnce(() =>
    store.create<Noted>(DEMO_NOTE, titleOfNote(note), id).close('finished', null, [{ type: 'demo-noted', note }]),
  );
}

export function demoNoteOf(records: Records, id: string): DemoNote | null {
  const child = records.children(id).find(({ kind }) => kind === DEMO_NOTE);
  return (child && lastOf(readEvents(records, NOTE_RECORD, child.id), 'demo-noted')?.note) ?? null;
}
