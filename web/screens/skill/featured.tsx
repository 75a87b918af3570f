import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useView } from '../../lib/source.ts';
import { Awaited } from '../../parts/states.tsx';
import { TrialRepair } from '../fight/fight.tsx';
import { Ring } from '../fight/ring.tsx';
import { useLast } from './use-last.ts';

/** The fight of one of a match's trials. */
export function Featured({ id }: { id: string }): ReactNode {
  const query = useView('trial', id);
  const trial = useLast(query);
  if (!trial)
    return (
      <Awaited query={query} what="the trial">
        {() => null}
      </Awaited>
    );
  return (
    <Ring key={trial.id} trial={trial}>
      <TrialRepair trial={trial} />
      <Link href={`/trials/${trial.id}`}>The whole fight</Link>
    </Ring>
  );
}
