import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Draft } from '../../../src/journeys/review/draft.ts';
import { DRAFT_FIELDS, DRAFT_LABELS, SEVERITIES } from '../../../src/journeys/review/labels.ts';
import type { Review } from '../../../src/journeys/review/record.ts';
import { useAction } from '../../lib/api.ts';
import { short } from '../../lib/format.ts';
import { useSource, useView } from '../../lib/source.ts';
import { Badge } from '../../parts/badge.tsx';
import { Choice, Field, Form } from '../../parts/fields.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Empty, Problem } from '../../parts/states.tsx';
import { Facts } from './facts.tsx';
import { Issue, reviewApi } from './issue.tsx';
import { splitLines } from './plan-form.ts';
import { Screenshot } from './screenshot.tsx';

const labelFields = (draft: Draft): Record<string, string | string[]> =>
  Object.fromEntries(DRAFT_FIELDS.map((field) => [DRAFT_LABELS[field], draft[field]]));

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
  const [editing, setEditing] = useState(false);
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
  const close = (saved?: Review): void => {
    setEditing(false);
    if (saved) setRead(saved.draftHash);
  };
  return (
    <Panel title="Draft" aside={<Badge status={status} />}>
      {editing && status === 'draft' ? (
        <DraftEditor review={review} onClose={close} />
      ) : (
        <>
          <p className="dim">
            {edited.length > 0 ? `Edited: ${edited.map((field) => DRAFT_LABELS[field]).join(', ')}.` : 'Not edited.'}{' '}
            {status === 'draft' && 'Approving sends nothing.'}
            {status === 'approved' && open && 'To edit it, reject and reopen it.'}
          </p>
          <Facts of={{ ...labelFields(draft), 'Rejected because': review.reason }} />
          {open && status === 'draft' && read !== draftHash && (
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
                <button type="button" onClick={() => setEditing(true)}>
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
    </Panel>
  );
}

function DraftEditor({
  review: { run, draft },
  onClose,
}: {
  review: Review;
  onClose(saved?: Review): void;
}): ReactNode {
  const [changes, setChanges] = useState<Partial<Record<keyof Draft, string>>>({});
  const form = { ...draft, reproductionSteps: draft.reproductionSteps.join('\n'), ...changes };
  const steps = changes.reproductionSteps === undefined ? undefined : splitLines(changes.reproductionSteps);
  const save = useAction(() => reviewApi<Review>(run, 'edit', { ...changes, reproductionSteps: steps }), onClose);
  return (
    <Form onSubmit={() => save.mutate()}>
      {DRAFT_FIELDS.map((field) => {
        const box = { value: form[field], onChange: (value: string) => setChanges({ ...changes, [field]: value }) };
        const label = DRAFT_LABELS[field] + (field === 'reproductionSteps' ? ', one a line' : '');
        if (field === 'severity') return <Choice key={field} label={label} {...box} options={SEVERITIES} />;
        return (
          <Field
            key={field}
            label={label}
            {...box}
            rows={field === 'title' ? 1 : 4}
            required={field !== 'suggestedNextTest'}
          />
        );
      })}
      <Problem title="The draft was not saved" error={save.error} />
      <div className="row">
        <button type="submit" className="primary" disabled={save.isPending}>
          Save the draft
        </button>
        <button type="button" onClick={() => onClose()}>
          Discard
        </button>
      </div>
    </Form>
  );
}
