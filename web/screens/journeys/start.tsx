import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { DemoNote } from '../../../src/journeys/catalogue/note.ts';
import { SHOP_MODES } from '../../../src/journeys/shop/modes.ts';
import { api, useAction } from '../../lib/api.ts';
import { Choice, Tick } from '../../parts/fields.tsx';
import { Problem } from '../../parts/states.tsx';
import { BILLED, useJourneyLobby, useOwnRuns } from './lobby.ts';

interface Props {
  path: string;
  verb: string;
  demo: DemoNote | null;
  /** What a model would be used for, and whether the plan needs one. */
  model: { label: string; needed: boolean };
  before?(): Promise<unknown>;
  children?: ReactNode;
}

/** Starts a run or a replay, and goes to it. */
export function Start({ path, verb, demo, model: { label, needed }, before, children }: Props): ReactNode {
  const [, navigate] = useLocation();
  const [, remember] = useOwnRuns();
  const [shop, setShop] = useState(demo?.shop);
  const [wanted, setWanted] = useState(needed);
  const offered = useJourneyLobby().data?.model === true;
  const start = useAction(
    async () => {
      await before?.();
      return api<{ id: string }>(path, { shop, model: offered && wanted });
    },
    ({ id }) => {
      remember(id);
      navigate(`/journeys/${id}`);
    },
  );
  return (
    <>
      {shop && <Choice label="The shop's mode" value={shop} options={SHOP_MODES} onChange={(mode) => setShop(mode)} />}
      {offered && <Tick label={label + BILLED} value={wanted} onChange={setWanted} />}
      <fieldset className="row" disabled={start.isPending} aria-label="Decision">
        <button type="button" className="primary" onClick={() => start.mutate()}>
          {verb}
        </button>
        {children}
      </fieldset>
      <Problem title="Nothing was started" error={start.error} />
    </>
  );
}
