import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { request } from '../lib/api.ts';
import { short } from '../lib/format.ts';
import { useSource } from '../lib/source.ts';
import { Problem } from './states.tsx';

/** It fetches first, so that a refusal is shown in words instead of being saved as a file. */
export function ExportButton({ id }: { id: string }): ReactNode {
  const save = useMutation({
    async mutationFn() {
      const href = URL.createObjectURL(await (await request(`records/${id}/bundle`)).blob());
      Object.assign(document.createElement('a'), { href, download: `crashtest-${id}.json` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
  });
  return (
    useSource().live && (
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
