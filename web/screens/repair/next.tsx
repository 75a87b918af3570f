import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { RepairView } from '../../../src/reports/views/repair.ts';
import { findNextStep, type RepairMove } from '../../../src/reports/views/repair-next.ts';
import { api, useAction } from '../../lib/api.ts';
import { Panel } from '../../parts/shell.tsx';
import { Loading, Problem } from '../../parts/states.tsx';

const LABELS: Record<RepairMove, string> = {
  'build-on': 'Repair what still loses',
  edit: 'Edit the patch',
  again: 'Propose it again',
};

export function Next({ repair, onEdit }: { repair: RepairView; onEdit(): void }): ReactNode {
  const { id, successor, resumable } = repair;
  const [, navigate] = useLocation();
  const propose = useAction(
    (move: RepairMove | 'model') =>
      move === 'again'
        ? api<{ id: string }>(`repairs/${id}/revise`, { files: {} })
        : api<{ id: string }>('repairs', { id, model: move === 'model' }),
    (proposed) => navigate(`/repairs/${proposed.id}`),
  );
  const next = findNextStep(repair);
  if (!next) return null;
  return (
    <Panel title="Next">
      <p role="status">{next.advice}</p>
      <fieldset className="row bare" disabled={propose.isPending} aria-label="Next step">
        {successor && (
          <Link className="button primary" href={`/repairs/${successor}`}>
            Open the newer one
          </Link>
        )}
        {next.moves.map((move, at) => (
          <button
            key={move}
            type="button"
            className={at === 0 && !successor && !resumable ? 'primary' : ''}
            onClick={() => (move === 'edit' ? onEdit() : propose.mutate(move))}
          >
            {LABELS[move]}
          </button>
        ))}
        {next.moves.includes('build-on') && (
          <button type="button" onClick={() => propose.mutate('model')}>
            Ask a model (billed)
          </button>
        )}
      </fieldset>
      {propose.isPending && <Loading what={propose.variables === 'model' ? 'Asking a model' : 'Trying it'} />}
      <Problem title="Nothing was proposed" error={propose.error} />
    </Panel>
  );
}
