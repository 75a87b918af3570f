import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { describeAction, describeExpectation } from '../../../src/journeys/plan/describe.ts';
import { describePayment, listPayments } from '../../../src/journeys/plan/paying.ts';
import type { Action, Step } from '../../../src/journeys/plan/schema.ts';
import { visible } from '../../../src/reports/harmless.ts';
import type { JourneyPlanView } from '../../../src/reports/views/journey.ts';
import { statusOf } from '../../../src/reports/wording.ts';
import { api, useAction } from '../../lib/api.ts';
import { useEdit } from '../../lib/edit.ts';
import { numbered, short } from '../../lib/format.ts';
import { useSource, useView } from '../../lib/source.ts';
import { Badge, Simulated } from '../../parts/badge.tsx';
import { EditNotices } from '../../parts/edit-notices.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Problem } from '../../parts/states.tsx';
import { DemoTag, Facts } from './facts.tsx';
import { PlanEditor } from './plan-editor.tsx';
import { type PlanForm, toForm } from './plan-form.ts';
import { Start } from './start.tsx';

/** With what is typed and where, since the hash covers that too. */
function describeInFull(action: Action): string {
  const fields: Record<string, unknown> = action;
  const rest = fields.value ?? fields.path ?? (action.do === 'scroll' ? [action.x, action.y] : undefined);
  if (action.do === 'press') return `Press ${action.key}`;
  return describeAction(action) + (rest === undefined ? '' : `: ${JSON.stringify(rest)}`);
}

export function PlanScreen({ id }: { id: string }): ReactNode {
  return (
    <Awaited query={useView('journeyPlan', id)} what="the plan">
      {(view) => <Loaded view={view} />}
    </Awaited>
  );
}

function Loaded({ view }: { view: JourneyPlanView }): ReactNode {
  const { plan, demo, decision } = view;
  const edit = useEdit<{ decision: string; form: PlanForm }>(`plan ${view.id}`);
  const editing = useSource().live ? edit.value : undefined;
  return (
    <>
      <Heading title={`${editing ? 'Edit plan' : 'Plan'} ${short(view.id)}`}>
        <DemoTag demo={demo} />
        {view.author === 'model' && <span className="tag">written by a model</span>}
        {view.edits && <span className="tag">edited</span>}
        <Simulated when={view.simulated} />
      </Heading>
      {editing ? (
        <>
          <EditNotices stored={edit.stored}>
            {editing.decision !== decision &&
              `This plan was ${decision} while you were editing it. Your edit is kept, and still starts from this plan.`}
          </EditNotices>
          <PlanEditor
            form={editing.form}
            demo={demo !== null}
            path={`journey-plans/${view.id}/edit`}
            onChange={(form) => edit.change({ ...editing, form })}
            onClose={edit.clear}
          />
        </>
      ) : (
        <div className="columns">
          <div>
            <Panel title="What is tested">
              <Facts
                of={{
                  Criterion: plan.criterion,
                  Story: plan.story,
                  Where: demo ? 'The demo shop. Each run gets a new one.' : plan.url,
                  'Allowed hostname': plan.allowedHostname,
                  'Starting instructions': plan.startingInstructions,
                  Secrets: plan.secrets?.join(', '),
                  Objective: plan.objective,
                  Preconditions: plan.preconditions,
                  'Seconds to wait': plan.waitSeconds?.toString(),
                  'Stop the run when': plan.stopWhen?.map(describeExpectation),
                }}
              />
            </Panel>
            {numbered(plan.steps).map(([at, step]) => (
              <StepPanel key={step.id} number={at + 1} step={step} />
            ))}
          </div>
          <Approval view={view} onEdit={() => edit.change({ decision, form: toForm(plan) })} />
        </div>
      )}
    </>
  );
}

function StepPanel({ number, step }: { number: number; step: Step }): ReactNode {
  const judge = step.expect?.length ? 'code' : 'a model';
  return (
    <Panel
      title={`Step ${number}`}
      aside={step.checkpoint && <span className="tag">checkpoint, judged by {judge}</span>}
    >
      <Facts
        of={{
          Instruction: step.instruction,
          Actions:
            step.actions?.length === 0
              ? 'None: it only looks.'
              : (step.actions?.map(describeInFull) ?? 'A model chooses them.'),
          Payment: describePayment(step),
          'Expected visible result': step.expectedVisibleResult,
          Expect: step.expect?.map(describeExpectation),
          'Evidence needed': step.evidenceRequirement,
          'Blocked when': step.blockedWhen?.map(describeExpectation),
          'Stop when': step.stopWhen?.map(describeExpectation),
          'Stop rule': step.stopRule,
        }}
      />
      <p className="dim">
        Id <code>{visible(step.id)}</code> · retries: {step.retryLimit}
      </p>
    </Panel>
  );
}

function Approval({ view, onEdit }: { view: JourneyPlanView; onEdit(): void }): ReactNode {
  const { id, plan, planHash, decision, demo, runs, tokens } = view;
  const open = useSource().live && !view.imported;
  const reject = useAction(() => api(`journey-plans/${id}/reject`, {}));
  const waits = decision === 'pending';
  const edit = (
    <button type="button" onClick={onEdit}>
      Edit
    </button>
  );
  return (
    <Panel title="Approval" aside={<Badge status={decision} />}>
      {listPayments(plan.steps).map((line) => (
        <p key={line} className="notice">
          {visible(line)}
        </p>
      ))}
      <p>
        SHA-256 <code className="hash">{planHash}</code>
      </p>
      <p className="dim">
        Only an approved plan runs. An edit is a new plan, with a hash of its own.
        {tokens.total > 0 && ` Planning took ${tokens.total.toLocaleString('en')} tokens.`}
      </p>
      {open && (waits || decision === 'approved') ? (
        <Start
          path={`journey-plans/${id}/run`}
          verb={waits ? 'Approve this hash and run' : 'Run'}
          demo={demo}
          model={{
            label: 'Let a model act and judge where the plan leaves that open',
            needed: plan.steps.some(({ actions }) => !actions),
          }}
          before={async () => waits && api(`journey-plans/${id}/approve`, { planHash })}
        >
          {edit}
          {waits && (
            <button type="button" onClick={() => reject.mutate()}>
              Reject
            </button>
          )}
        </Start>
      ) : (
        open && edit
      )}
      <Problem title="Nothing was rejected" error={reject.error} />
      {runs.toReversed().map((run) => (
        <p key={run.id} className="row">
          <Badge status={statusOf(run)} />
          <Link href={`/journeys/${run.id}`}>Run {short(run.id)}</Link>
        </p>
      ))}
    </Panel>
  );
}
