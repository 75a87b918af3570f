import type { Records } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import type { ShopMode } from '../shop/modes.ts';

/** A child of a plan or run. It is kept apart from both, so that no model is ever shown the case or the mode. */
export const DEMO_NOTE = 'journey-demo';

/** Stands for the shop that each run of a demo plan is given. The name is reserved, so it is nobody's. */
export const SHOP_URL = 'http://shop.example/';

export interface DemoNote {
  case: string;
  shop: ShopMode;
  /** The plan began as the catalogue's own. */
  scripted: boolean;
}

type Noted = { type: 'demo-noted'; note: DemoNote };

export function noteDemo(store: Store, id: string, note: DemoNote): void {
  store.atOnce(() =>
    store
      .create<Noted>(DEMO_NOTE, `Demo case ${note.case}`, id)
      .close('finished', null, [{ type: 'demo-noted', note }]),
  );
}

export function demoNoteOf(records: Records, id: string): DemoNote | null {
  const child = records.children(id).find(({ kind }) => kind === DEMO_NOTE);
  return (child && records.events<Noted>(child.id)[0]?.body.note) ?? null;
}
