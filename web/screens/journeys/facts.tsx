import type { ReactNode } from 'react';
import type { DemoNote } from '../../../src/journeys/catalogue/note.ts';
import { visible } from '../../../src/reports/harmless.ts';
import { numbered } from '../../lib/format.ts';

/** Labelled texts, without the empty ones. Nothing in them is hidden, since a person may be approving them. */
export function Facts({ of }: { of: Record<string, string | readonly string[] | null | undefined> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([label, value]) =>
          Boolean(value?.length) && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                {typeof value === 'string' ? (
                  visible(value)
                ) : (
                  <ol>
                    {numbered(value ?? []).map(([at, item]) => (
                      <li key={at}>{visible(item)}</li>
                    ))}
                  </ol>
                )}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function DemoTag({ demo }: { demo: DemoNote | null }): ReactNode {
  return demo && <span className="tag">{demo.scripted ? `demo case ${demo.case}, scripted plan` : 'demo shop'}</span>;
}
