import type { ReactNode } from 'react';
import type { Draft } from '../../../src/journeys/review/draft.ts';
import { DRAFT_FIELDS, DRAFT_LABELS, SEVERITIES } from '../../../src/journeys/review/labels.ts';
import type { Review } from '../../../src/journeys/review/record.ts';
import type { Edit } from '../../lib/edit.ts';
import { EditNotices } from '../../parts/edit-notices.tsx';
import { Choice, Field, Form } from '../../parts/fields.tsx';
import { Problem } from '../../parts/states.tsx';
import { Facts } from './facts.tsx';

export interface DraftEdit {
  /** The draft when the edit began. */
  base: Draft;
  changes: Partial<Record<keyof Draft, string>>;
}

export const labelFields = (draft: Draft, fields = DRAFT_FIELDS): Record<string, string | string[]> =>
  Object.fromEntries(fields.map((field) => [DRAFT_LABELS[field], draft[field]]));

const UNTIL: Record<Review['status'], string> = {
  draft: '',
  approved: 'To save it, reject and reopen the finding.',
  rejected: 'To save it, reopen the finding.',
  exported: 'That is final, so copy it to the issue on GitHub.',
};

export function DraftEditor(props: {
  review: Review;
  edit: Edit<DraftEdit>;
  value: DraftEdit;
  save: { mutate(): void; isPending: boolean; error: unknown };
}): ReactNode {
  const { review, edit, value, save } = props;
  const [{ draft, status }, { base, changes }] = [review, value];
  const form = { ...draft, reproductionSteps: draft.reproductionSteps.join('\n'), ...changes };
  const moved = DRAFT_FIELDS.filter((field) => JSON.stringify(draft[field]) !== JSON.stringify(base[field]));
  const changedElsewhere = status === 'draft' && moved.length > 0 && !save.isPending;
  return (
    <Form onSubmit={() => save.mutate()}>
      <EditNotices stored={edit.stored}>
        {status !== 'draft'
          ? `The finding was ${status} without your edit, which is kept below. ${UNTIL[status]}`
          : changedElsewhere &&
            'The draft was changed while you were editing it, as shown here. Saving replaces only the fields that you edited.'}
      </EditNotices>
      {changedElsewhere && <Facts of={labelFields(draft, moved)} />}
      {DRAFT_FIELDS.map((field) => {
        const onChange = (text: string): void => edit.change({ base, changes: { ...changes, [field]: text } });
        const box = { value: form[field], onChange };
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
        <button type="submit" className="primary" disabled={save.isPending || status !== 'draft'}>
          Save the draft
        </button>
        <button type="button" onClick={edit.clear}>
          Discard
        </button>
      </div>
    </Form>
  );
}
