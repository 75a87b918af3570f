import { type ReactNode, useState } from 'react';
import type { ResumeView } from '../../../src/reports/views/resume.ts';
import { api, useAction } from '../../lib/api.ts';
import { useSource } from '../../lib/source.ts';
import { Form } from '../../parts/fields.tsx';
import { Problem } from '../../parts/states.tsx';
import { TokenLimit } from './token-limit.tsx';

/** Plays the trials that have no result, or gives the command where a page may not. */
export function Resume({ id, resume: { command, billed, flags } }: { id: string; resume: ResumeView }): ReactNode {
  const [maxTokens, setMaxTokens] = useState<number>();
  const resume = useAction(() => api(`matches/${id}/resume`, { maxTokens }));
  if (!useSource().live) return null;
  return (
    <Form className="notice row" onSubmit={() => resume.mutate()}>
      {flags.length === 0 && (
        <>
          <button type="submit" className="primary" disabled={resume.isPending}>
            {billed ? 'Resume the match (billed)' : 'Resume the match'}
          </button>
          {billed && <TokenLimit onChange={setMaxTokens} />}
        </>
      )}
      <p>
        {flags.length > 0
          ? `It was started with ${flags.join(', ')}, so only a terminal can resume it: `
          : 'This plays the trials that have no result. In a terminal: '}
        <code>{command}</code>
      </p>
      <Problem title="Not resumed" error={resume.error} />
    </Form>
  );
}
