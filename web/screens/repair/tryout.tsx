import type { ReactNode } from 'react';
import type { Tryout as Result } from '../../../src/arena/repair/tryout/record.ts';
import { describeTryout } from '../../../src/reports/patch.ts';
import { Badge, Simulated } from '../../parts/badge.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Notices } from '../../parts/words.tsx';
import { EffectsTable } from './effects.tsx';

export function Tryout({ tryout }: { tryout: Result }): ReactNode {
  const { outcome, cards, notes, untried, effects, guarded } = tryout;
  return (
    <Panel title="Tried by the dummy, in private" aside={<span className="tag">only the rematch counts</span>}>
      <p>
        <Badge status={outcome === 'victory' && guarded > 0 ? 'warn' : outcome}>{outcome}</Badge>{' '}
        {describeTryout(tryout)} <Simulated when={cards > 0} />
      </p>
      <Notices texts={[...notes, ...untried]} />
      {cards > 0 && <EffectsTable effects={effects} />}
    </Panel>
  );
}
