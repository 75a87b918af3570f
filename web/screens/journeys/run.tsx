import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { PUBLIC_LIMITS } from '../../../src/journeys/limits.ts';
import { SHOP_FOLDER, type ShopMode, toShopPath } from '../../../src/journeys/shop/modes.ts';
import type { Evaluation } from '../../../src/journeys/types.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import type { JourneyView } from '../../../src/reports/views/journey.ts';
import { api, download, PUBLIC_DEMO, useAction } from '../../lib/api.ts';
import { percent, short, when } from '../../lib/format.ts';
import { useSource, useView } from '../../lib/source.ts';
import { Badge, Simulated } from '../../parts/badge.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Loading, Problem } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { DemoTag, Facts } from './facts.tsx';
import { ExportBadge } from './issue.tsx';
import { Screenshot } from './screenshot.tsx';
import { Start } from './start.tsx';
import { Citations, Judged, Trace } from './trace.tsx';

export function RunScreen({ id }: { id: string }): ReactNode {
  const { live } = useSource();
  return (
    <Awaited query={useView('journey', id)} what="the journey">
      {(run) => (
        <>
          <Heading title={`${run.mode === 'replay' ? 'Replay' : 'Journey'} ${short(run.id)}`}>
            <DemoTag demo={run.demo} />
            <Simulated when={run.simulated} />
            <ExportButton id={run.id} />
          </Heading>
          <div className="columns">
            <div>
              <Outcome run={run} />
              <Opinion run={run} />
            </div>
            <div>
              <Latest run={run} />
              {live && !run.imported && run.state !== 'running' && <Again run={run} />}
            </div>
          </div>
          <Trace run={run} />
          <Tokens run={run} />
        </>
      )}
    </Awaited>
  );
}

function Outcome({ run }: { run: JourneyView }): ReactNode {
  const { id, evaluation, review, demo, error } = run;
  const open = useSource().live && !run.imported;
  const cancel = useAction(() => api(`journeys/${id}/cancel`, {}));
  const moved = run.urlChanged ? `${run.url}, although the plan names ${run.plan.url}` : run.url;
  const status = (
    <span role="status">
      <Badge status={run.status} />
    </span>
  );
  return (
    <Panel title="Verdict" kind={evaluation?.status === 'fail' ? 'harm' : ''} aside={status}>
      <Facts
        of={{ Criterion: run.plan.criterion, Where: demo ? `The demo shop, in the mode "${demo.shop}"` : moved }}
      />
      {run.state === 'running' && (
        <Loading
          what={run.steps.findLast(({ state }) => state === 'started')?.instruction.replace(/\.$/, '') ?? 'Working'}
        />
      )}
      {run.state === 'running' && open && (
        <button type="button" disabled={cancel.isPending || cancel.isSuccess} onClick={() => cancel.mutate()}>
          Cancel the run
        </button>
      )}
      <Problem title="It was not cancelled" error={cancel.error} />
      <Problem title="It did not finish, so it was not judged. Its evidence is kept." error={error?.message} />
      {evaluation && (
        <p>
          <strong>{evaluation.by === 'code' ? 'Decided by code.' : "Rests on a model's judgement."}</strong>{' '}
          {harmless(evaluation.summary)}
          <Citations ids={evaluation.evidence} />
        </p>
      )}
      {evaluation?.findingBy === 'code' && <FindingFacts evaluation={evaluation} />}
      {evaluation?.modelProblem && (
        <p className="dim">The model gave no opinion: {harmless(evaluation.modelProblem)}</p>
      )}
      {review && (
        <p className="row">
          <Link className="button primary" href={`/journeys/${id}/review`}>
            Review the finding
          </Link>
          <Badge status={review.status} />
          <ExportBadge review={review} open={open} />
        </p>
      )}
      <p className="dim">
        {when(run.createdAt)}
        {run.state !== 'running' && `, in ${(run.durationMs / 1000).toFixed(1)} s`}. It follows{' '}
        <Link href={`/journey-plans/${run.planId}`}>the approved plan</Link> with the hash{' '}
        <code>{short(run.planHash)}</code>.
        {PUBLIC_DEMO && ` The demo keeps a plan and its runs for ${PUBLIC_LIMITS.keptHours} hours at most.`}
      </p>
    </Panel>
  );
}

function FindingFacts({ evaluation: { finding, findingBy } }: { evaluation: Evaluation }): ReactNode {
  return (
    finding && (
      <>
        <Facts
          of={{
            Finding: finding.title,
            Severity:
              finding.severity + (findingBy === 'model' ? `, with ${percent(finding.confidence)} confidence` : ''),
            Expected: finding.expectedResult,
            Actual: finding.actualResult,
            'Last step that worked': finding.lastSuccessfulStep,
          }}
        />
        {findingBy === 'model' && (
          <p>
            <Citations ids={finding.evidenceReferences} />
          </p>
        )}
      </>
    )
  );
}

/** The newest screenshot while it runs, and then the one that the verdict cites last. */
function Latest({ run: { id, actions, evaluation } }: { run: JourneyView }): ReactNode {
  const action = actions.findLast((each) => evaluation?.evidence.includes(each.id)) ?? actions.at(-1);
  return action && <Screenshot run={id} hash={action.screenshot} caption={`${action.id}: ${action.description}`} />;
}

function Again({ run: { id, demo, urlChanged, plan } }: { run: JourneyView }): ReactNode {
  const file = `journey-${id}.spec.ts`;
  const save = useMutation({ mutationFn: () => download(`journeys/${id}/playwright`, file) });
  return (
    <Panel title="Again">
      <p className="dim">A replay does the same actions with no model, and is judged on fresh evidence.</p>
      {urlChanged && !demo && <p className="notice">It starts at the plan's own URL, {harmless(plan.url)}.</p>}
      <Start
        path={`journeys/${id}/replay`}
        verb="Replay"
        demo={demo}
        model={{ label: "Let a model judge what code can't", needed: false }}
      >
        <button type="button" onClick={() => save.mutate()}>
          Download as a Playwright test
        </button>
      </Start>
      {demo && save.isSuccess && <HowToRun file={file} mode={demo.shop} />}
      <Problem title="Nothing was downloaded" error={save.error} />
    </Panel>
  );
}

function HowToRun({ file, mode }: { file: string; mode: ShopMode }): ReactNode {
  const address = location.origin + toShopPath(mode);
  return (
    <>
      <p role="status">
        Put it in a project that has <code>@playwright/test</code>, and run:
      </p>
      <pre className="command">{`JOURNEY_URL=${address} \\\n  npx playwright test ${file}`}</pre>
      <p className="dim">
        That is the shop in this run's mode, "{mode}", for as long as this server runs. For another mode, take its
        address from <a href={SHOP_FOLDER}>the demo shop</a>.
      </p>
    </>
  );
}

/** A model's words never share a panel, or a look, with what was captured. */
function Opinion({ run: { evaluation, steps, models } }: { run: JourneyView }): ReactNode {
  const asked = models.find(({ phase }) => phase === 'evaluator');
  if (evaluation?.modelSummary === undefined) return null;
  return (
    <Panel title="A model's judgement" kind="advice" aside={<span className="tag">opinion, not evidence</span>}>
      <p className="dim">
        From {asked?.model ?? 'a model'}, through {asked?.via}. It had no browser, and it can't overrule code.
      </p>
      <p>{harmless(evaluation.modelSummary)}</p>
      {steps.map(({ id, judgement }) => judgement?.by === 'model' && <Judged key={id} judgement={judgement} />)}
      {evaluation.findingBy === 'model' && <FindingFacts evaluation={evaluation} />}
    </Panel>
  );
}

function Tokens({ run }: { run: JourneyView }): ReactNode {
  const columns = ['input', 'cached', 'output', 'total'] as const;
  return (
    <Panel title="Tokens">
      {run.models.length === 0 && <p className="dim">No model was asked.</p>}
      <Table label="Tokens by phase" head={['phase', ...columns]}>
        {Object.entries(run.tokens).map(([phase, tokens]) => (
          <tr key={phase}>
            <th scope="row">{phase}</th>
            {columns.map((column) => (
              <td key={column}>{tokens[column].toLocaleString('en')}</td>
            ))}
          </tr>
        ))}
      </Table>
    </Panel>
  );
}
