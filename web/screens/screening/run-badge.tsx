import type { ReactNode } from 'react';
import type { ScreeningResult } from '../../../src/screening/screen/results.ts';
import { Badge } from '../../parts/badge.tsx';

/** A run that has not finished can't pass, but may have failed already. */
export function RunBadge({ run: { state, verdict } }: { run: Pick<ScreeningResult, 'state' | 'verdict'> }): ReactNode {
  return (
    <span className="row">
      {state !== 'finished' && <Badge status={state} />}
      {(state === 'finished' || verdict === 'fail') && <Badge status={verdict} />}
    </span>
  );
}
