import type { ReactNode } from 'react';
import type { JourneyInput } from '../../../src/journeys/plan/schema.ts';
import { Field } from '../../parts/fields.tsx';

export type InputForm = Omit<JourneyInput, 'secrets'> & { secrets: string };

/** What the user says before there is a plan. A demo plan has no say in where it goes. */
export function InputFields(props: {
  form: InputForm;
  demo: boolean;
  onChange(changes: Partial<InputForm>): void;
}): ReactNode {
  const box = (name: keyof InputForm): { value: string | undefined; onChange(value: string): void } => ({
    value: props.form[name],
    onChange: (value) => props.onChange({ [name]: value }),
  });
  return (
    <>
      {!props.demo && (
        <div className="row">
          <Field label="URL" required maxLength={2048} placeholder="https://staging.example.com/" {...box('url')} />
          <Field label="Allowed hostname (optional)" maxLength={253} {...box('allowedHostname')} />
          <Field label="Names of secrets (optional)" placeholder="SHOP_PASSWORD" {...box('secrets')} />
        </div>
      )}
      <Field label="User story" rows={2} required minLength={10} maxLength={8000} {...box('story')} />
      <Field label="Acceptance criterion" rows={2} required minLength={10} maxLength={12_000} {...box('criterion')} />
      <Field label="Starting instructions (optional)" rows={2} maxLength={4000} {...box('startingInstructions')} />
    </>
  );
}
