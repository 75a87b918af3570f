import type { ReactNode } from 'react';
import type { ChangedEffects } from '../../../src/arena/repair/changed-effects.ts';
import { listEffectRows, NO_EFFECTS } from '../../../src/reports/rematch.ts';
import { numbered } from '../../lib/format.ts';
import { Badge } from '../../parts/badge.tsx';
import { Table } from '../../parts/table.tsx';
import { Words } from '../../parts/words.tsx';

export function EffectsTable({ effects }: { effects: ChangedEffects }): ReactNode {
  const rows = listEffectRows(effects);
  if (rows.length === 0) return <p className="dim">{NO_EFFECTS}</p>;
  return (
    <div className="compared">
      <Table label="Effects before and after" head={['Effect', 'Before', 'After']}>
        {numbered(rows).map(([at, { effect, before, after, change }]) => (
          <tr key={at}>
            <th scope="row">
              <Words text={effect} /> {change && <Badge status={change[1]}>{change[0]}</Badge>}
            </th>
            <td>{before}</td>
            <td>{after}</td>
          </tr>
        ))}
      </Table>
    </div>
  );
}
