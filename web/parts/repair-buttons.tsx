import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { RecordInfo } from '../../src/evidence/record.ts';
import { statusOf } from '../../src/reports/wording.ts';
import { api, useAction } from '../lib/api.ts';
import { pathOf } from '../lib/format.ts';
import { useSource } from '../lib/source.ts';
import { Problem } from './states.tsx';

/** Starts a repair of a trial or match, or goes back to the one that there is. */
export function RepairButtons({
  id,
  skill,
  repairable,
  followUps,
}: {
  id: string;
  /** Which of a match's skills, by its path. */
  skill?: string | undefined;
  repairable: boolean;
  followUps: readonly RecordInfo[];
}): ReactNode {
  const [, navigate] = useLocation();
  const propose = useAction(
    (model: boolean) => api<{ id: string }>('repairs', { id, skill, model }),
    (repair) => navigate(`/repairs/${repair.id}`),
  );
  const earlier = followUps.findLast(({ kind }) => kind === 'repair');
  const open = useSource().live && repairable && earlier?.state !== 'pending' && earlier?.state !== 'running';
  return (
    <>
      {earlier && (
        <Link className={open ? 'button' : 'button primary'} href={pathOf(earlier)}>
          Open the repair ({statusOf(earlier)})
        </Link>
      )}
      {open && (
        <>
          <button type="button" className="primary" disabled={propose.isPending} onClick={() => propose.mutate(false)}>
            {propose.isPending && !propose.variables ? 'Trying rewrites…' : 'Diagnose and repair'}
          </button>
          <button type="button" disabled={propose.isPending} onClick={() => propose.mutate(true)}>
            {propose.isPending && propose.variables ? 'Asking a model…' : 'Ask a model (billed)'}
          </button>
        </>
      )}
      <Problem title="Nothing was proposed" error={propose.error} />
    </>
  );
}
