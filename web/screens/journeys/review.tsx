import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { DRAFT_LABELS } from '../../../src/journeys/review/labels.ts';
import type { Review } from '../../../src/journeys/review/record.ts';
import { useAction } from '../../lib/api.ts';
import { useEdit } from '../../lib/edit.ts';
import { short } from '../../lib/format.ts';
import { useSource, useView } from '../../lib/source.ts';
import { Badge } from '../../parts/badge.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Empty, Problem } from '../../parts/states.tsx';
import { Facts } from './facts.tsx';
import { Issue, reviewApi } from './issue.tsx';
import { splitLines } from './plan-form.ts';
import { type DraftEdit, DraftEditor, labelFields } from './review-editor.tsx';
import { Screenshot } from './screenshot.tsx';

export function ReviewScreen({ id }: { id: string }): ReactNode {
  const { live } = useSource();
  return (
    <Awaited query={useView('journey', id)} what="the finding">
      {({ review, evaluation }) => (
        <>
          <Heading title={`Review of journey ${short(id)}`}>
            <Link href={`/journeys/${id}`}>Back to the report</Link>
          </Heading>
          {review ? (
            <>
              <div className="pair">
                <Panel
                  title="Original"
                  kind={evaluation?.findingBy === 'model' ? 'advice' : ''}
                  aside={<span className="tag">never changes</span>}
                >
                  <p className="dim">Drafted by {review.author}.</p>
                  <Facts of={labelFields(review.original)} />
                </Panel>
                <DraftPanel review={review} open={live && !review.imported} />
              </div>
              <Issue review={review} open={live && !review.imported} />
              <Panel title="Evidence" aside={<span className="tag">read-only</span>}>
                <Facts of={{ Criterion: review.criterion, 'What code found': review.facts }} />
                <ul className="actions">
                  {review.evidence.map(({ action, screenshot, caption }) => (
                    <li key={action}>
                      <Screenshot run={review.run} hash={screenshot} caption={caption} />
                      {caption}
                    </li>
                  ))}
                </ul>
              </Panel>
            </>
          ) : (
            <Empty title="No finding">Only a journey that failed has one.</Empty>
          )}
        </>
      )}
    </Awaited>
  );
}

function DraftPanel({ review, open }: { review: Review; open: boolean }): ReactNode {
  const { run, status, draft, draftHash, edited } = review;
  const edit = useEdit<DraftEdit>(`finding ${run}`);
  const editing = open ? edit.value : undefined;
  // The screen is live, so the draft could be changed elsewhere between the reading and the click.
  const [read, setRead] = useState(draftHash);
  const move = useAction((verb: string) => reviewApi(run, verb, verb === 'approve' ? { draftHash: read } : {}));
  const button = (verb: string, label: string, when: boolean): ReactNode =>
    when && (
      <button
        type="button"
        className={verb === 'approve' ? 'primary' : ''}
        disabled={verb === 'approve' && read !== draftHash}
        onClick={() => move.mutate(verb)}
      >
        {label}
      </button>
    );
  const save = useAction(
    () => {
      const { reproductionSteps: steps, ...rest } = editing?.changes ?? {};
      return reviewApi<Review>(run, 'edit', {
        ...rest,
        ...(steps !== undefined && { reproductionSteps: splitLines(steps) }),
      });
    },
    (saved) => {
      edit.clear();
      setRead(saved.draftHash);
    },
  );
  const startEditing = (): void => {
    save.reset();
    edit.change({ base: draft, changes: {} });
  };
  return (
    <Panel title="Draft" aside={<Badge status={status} />}>
      {(!editing || status !== 'draft') && (
        <>
          <p className="dim">
            {edited.length > 0 ? `Edited: ${edited.map((field) => DRAFT_LABELS[field]).join(', ')}.` : 'Not edited.'}{' '}
            {status === 'draft' && 'Approving sends nothing.'}
            {status === 'approved' && open && 'To edit it, reject and reopen it.'}
          </p>
          <Facts of={{ ...labelFields(draft), 'Rejected because': review.reason }} />
          {open && status === 'draft' && read !== draftHash && !save.isPending && (
            <p className="notice">
              The draft changed after you opened the page.{' '}
              <button type="button" onClick={() => setRead(draftHash)}>
                I have read this one
              </button>
            </p>
          )}
          {open && (
            <fieldset className="row" disabled={move.isPending} aria-label="Decision">
              {button('approve', 'Approve the draft', status === 'draft')}
              {status === 'draft' && (
                <button type="button" onClick={startEditing}>
                  Edit the draft
                </button>
              )}
              {button('reject', 'Reject', status === 'draft' || status === 'approved')}
              {button('reopen', 'Reopen', status === 'rejected')}
            </fieldset>
          )}
          <Problem title="Nothing was changed" error={move.error} />
        </>
      )}
      {editing && <DraftEditor review={review} edit={edit} value={editing} save={save} />}
    </Panel>
  );
}
