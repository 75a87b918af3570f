import type { ReactNode } from 'react';
import type { Judgement, RunResult, StepResult } from '../../../src/journeys/types.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import { numbered, short } from '../../lib/format.ts';
import { Badge } from '../../parts/badge.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Screenshot } from './screenshot.tsx';

/** Buttons, because the viewer keeps its own address after the `#`. */
export function Citations({ ids }: { ids: readonly string[] }): ReactNode {
  return [...new Set(ids)].map((id) => (
    <button
      key={id}
      type="button"
      className="link citation"
      onClick={() => document.getElementById(`action-${id}`)?.focus()}
    >
      see {id}
    </button>
  ));
}

export function Judged({ judgement: { status, reason, evidence } }: { judgement: Judgement }): ReactNode {
  return (
    <p>
      <Badge status={status} /> {harmless(reason)}
      <Citations ids={evidence} />
    </p>
  );
}

const BY = { plan: 'from the plan', model: 'chosen by a model', recording: 'replayed', code: 'by Crashtest' };

/** Checkpoint, action, screenshot and judgement. No model wrote any of it. */
export function Trace({ run }: { run: RunResult }): ReactNode {
  return (
    <Panel title="What the browser saw" aside={<span className="tag">captured evidence</span>}>
      <Actions run={run} step={null} />
      <ol className="steps">
        {numbered(run.steps).map(([at, step]) => (
          <li key={step.id} className={`step ${step.judgement?.status === 'fail' ? 'guilty' : ''}`}>
            <h3>
              {at + 1}. {harmless(step.instruction)} {step.checkpoint && <span className="tag">checkpoint</span>}{' '}
              {step.state !== 'done' && <Badge status={step.state} />}
            </h3>
            <Actions run={run} step={step.id} />
            <Checks step={step} />
          </li>
        ))}
      </ol>
      {run.refused.length > 0 && (
        <p className="dim">Refused, as off the approved host: {harmless(run.refused.join(', '))}</p>
      )}
    </Panel>
  );
}

function Actions({ run, step }: { run: RunResult; step: string | null }): ReactNode {
  const actions = run.actions.filter(({ stepId }) => stepId === step);
  return (
    <ul className="actions">
      {actions.map(({ id, description, by, error, observation, screenshot }) => (
        <li key={id} id={`action-${id}`} tabIndex={-1}>
          <Screenshot run={run.id} hash={screenshot} caption={`${id}: ${description}`} />
          <p>
            <strong>{id}</strong> {harmless(description)}
          </p>
          {error && <span className="bad">✗ {harmless(error)}</span>}
          <p className="dim">
            {BY[by]} · <code>{short(screenshot)}</code>
          </p>
          <details>
            <summary>The page's text</summary>
            <pre className="output">{harmless(`${observation.url}\n\n${observation.text}`)}</pre>
          </details>
        </li>
      ))}
    </ul>
  );
}

function Checks({ step: { checks, judgement } }: { step: StepResult }): ReactNode {
  return (
    <>
      <ul className="checks tight">
        {numbered(checks).map(([at, { holds, description }]) => (
          <li key={at}>
            <Badge status={holds === null ? 'inconclusive' : holds ? 'pass' : 'fail'}>
              {String(holds ?? 'unknown')}
            </Badge>{' '}
            {harmless(description)}
          </li>
        ))}
      </ul>
      {judgement?.by === 'code' && (
        <>
          <strong>Code's judgement</strong>
          <Judged judgement={judgement} />
        </>
      )}
      {judgement?.by === 'model' && <p className="dim">Code can't decide this one. See the model's judgement.</p>}
    </>
  );
}
