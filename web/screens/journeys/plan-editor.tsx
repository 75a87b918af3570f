import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { api, useAction } from '../../lib/api.ts';
import { numbered } from '../../lib/format.ts';
import { Choice, Field, Form, Tick } from '../../parts/fields.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Problem } from '../../parts/states.tsx';
import { InputFields } from './input-fields.tsx';
import { type PlanForm, STEP_CONDITIONS, type StepForm, toPlan } from './plan-form.ts';
import { Rows } from './rows.tsx';

export function newStep(steps: readonly StepForm[]): StepForm {
  let number = steps.length + 1;
  while (steps.some(({ id }) => id === `step-${number}`)) number++;
  const lists = { actions: [], expect: [], blockedWhen: [], stopWhen: [] };
  return { id: `step-${number}`, instruction: '', checkpoint: steps.length === 0, retryLimit: 1, ...lists };
}

interface Props {
  form: PlanForm;
  demo: boolean;
  /** Where it is sent, and with what. */
  path: string;
  extra?: object;
  onChange(form: PlanForm): void;
  /** Once it is saved or discarded. */
  onClose(): void;
}

export function PlanEditor({ form, demo, path, extra, onChange, onClose }: Props): ReactNode {
  const [, navigate] = useLocation();
  const change = (changes: Partial<PlanForm>): void => onChange({ ...form, ...changes });
  const { steps } = form;
  const save = useAction(
    () => api<{ id: string }>(path, { ...extra, plan: toPlan(form) }),
    ({ id }) => {
      onClose();
      navigate(`/journey-plans/${id}`);
    },
  );
  return (
    <Form onSubmit={() => save.mutate()}>
      <Panel title="The plan">
        <InputFields form={form} demo={demo} onChange={change} />
        <Field
          label="Objective"
          rows={2}
          required
          maxLength={2000}
          value={form.objective}
          onChange={(objective) => change({ objective })}
        />
        <Field
          label="Preconditions, one a line"
          rows={2}
          required
          value={form.preconditions}
          onChange={(preconditions) => change({ preconditions })}
        />
        <Field
          label="Seconds to wait for an element or expectation"
          placeholder="3"
          value={form.waitSeconds}
          onChange={(waitSeconds) => change({ waitSeconds })}
        />
        <Rows
          title="Stop the run when"
          of="condition"
          rows={form.stopWhen}
          onChange={(stopWhen) => change({ stopWhen })}
        />
      </Panel>
      {numbered(steps).map(([at, step]) => (
        <Panel
          key={at}
          title={`Step ${at + 1}`}
          aside={
            <span className="row">
              <button
                type="button"
                disabled={at === 0}
                onClick={() => change({ steps: steps.toSpliced(at, 1).toSpliced(at - 1, 0, step) })}
              >
                Move up
              </button>
              <button
                type="button"
                disabled={steps.length === 1}
                onClick={() => change({ steps: steps.toSpliced(at, 1) })}
              >
                Remove the step
              </button>
            </span>
          }
        >
          <StepFields step={step} onChange={(changes) => change({ steps: steps.with(at, { ...step, ...changes }) })} />
        </Panel>
      ))}
      <Problem title="The plan was not saved" error={save.error} />
      <div className="row">
        <button type="submit" className="primary" disabled={save.isPending}>
          Save as a new plan
        </button>
        <button
          type="button"
          disabled={steps.length >= 20}
          onClick={() => change({ steps: [...steps, newStep(steps)] })}
        >
          Add a step
        </button>
        <button type="button" onClick={onClose}>
          Discard
        </button>
      </div>
    </Form>
  );
}

const MARKS: Record<string, boolean | undefined> = { 'not marked': undefined, yes: true, 'it is no payment': false };

const PROSE = {
  expectedVisibleResult: 'Expected visible result',
  evidenceRequirement: 'Evidence needed',
  stopRule: 'Stop rule',
};

function StepFields({ step, onChange }: { step: StepForm; onChange(changes: Partial<StepForm>): void }): ReactNode {
  return (
    <>
      <div className="row boxes">
        <Field label="Id" required maxLength={80} value={step.id} onChange={(id) => onChange({ id })} />
        <Choice
          label="Retries"
          options={['0', '1', '2']}
          value={String(step.retryLimit)}
          onChange={(count) => onChange({ retryLimit: Number(count) })}
        />
        <Tick label="Checkpoint" value={step.checkpoint} onChange={(checkpoint) => onChange({ checkpoint })} />
        <Tick
          label="A model chooses the actions"
          value={!step.actions}
          onChange={(on) => onChange({ actions: on ? undefined : [], pays: undefined })}
        />
        {step.actions && (
          <Choice
            label="May pay"
            options={Object.keys(MARKS)}
            value={step.pays === undefined ? 'not marked' : step.pays ? 'yes' : 'it is no payment'}
            onChange={(mark) => onChange({ pays: MARKS[mark] })}
          />
        )}
      </div>
      <Field
        label="Instruction"
        rows={2}
        required
        maxLength={1000}
        value={step.instruction}
        onChange={(instruction) => onChange({ instruction })}
      />
      <div className="row">
        {Object.entries(PROSE).map(([name, label]) => (
          <Field
            key={name}
            label={label}
            rows={2}
            maxLength={1000}
            value={step[name as keyof typeof PROSE]}
            onChange={(value) => onChange({ [name]: value })}
          />
        ))}
      </div>
      {step.actions && (
        <Rows title="Actions" of="action" rows={step.actions} onChange={(actions) => onChange({ actions })} />
      )}
      {Object.entries(STEP_CONDITIONS).map(([name, title]) => (
        <Rows
          key={name}
          title={title}
          of="condition"
          rows={step[name as keyof typeof STEP_CONDITIONS]}
          onChange={(rows) => onChange({ [name]: rows })}
        />
      ))}
    </>
  );
}
