import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { download, PUBLIC_DEMO } from '../lib/api.ts';
import { short } from '../lib/format.ts';
import { useSource } from '../lib/source.ts';
import { Problem } from './states.tsx';

export function ExportButton({ id }: { id: string }): ReactNode {
  const save = useMutation({ mutationFn: () => download(`records/${id}/bundle`, `crashtest-${id}.json`) });
  return (
    useSource().live &&
    !PUBLIC_DEMO && (
      <>
        <button
          type="button"
          aria-label={`Export ${short(id)}`}
          disabled={save.isPending}
          onClick={() => save.mutate()}
        >
          {save.isPending ? 'Exporting…' : 'Export'}
        </button>
        <Problem title="Nothing was exported" error={save.error} />
      </>
    )
  );
}
