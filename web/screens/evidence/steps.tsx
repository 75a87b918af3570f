import { type ReactNode, useEffect, useState } from 'react';
import { harmless } from '../../../src/reports/harmless.ts';
import { describeReply } from '../../../src/reports/questions.ts';
import type { Changes } from '../../../src/reports/views/changes.ts';
import type { StepsView, StepView, TrialView } from '../../../src/reports/views/trial.ts';
import { numbered } from '../../lib/format.ts';
import { useView } from '../../lib/source.ts';
import { Badge } from '../../parts/badge.tsx';
import { Command, Diff, Output } from '../../parts/code.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Awaited, Empty } from '../../parts/states.tsx';
import { Pager } from '../../parts/table.tsx';
import { Words } from '../../parts/words.tsx';

const RUNS: Record<string, string> = {
  baseline: 'Before any change',
  suite: 'The suite as it was left',
  hidden: 'With the original and hidden tests',
  unfixed: 'The changed tests on the unfixed code',
};

/** The address's own fragment is taken in the static viewer, so a jump within the page is made by hand. */
export function goTo(id: string): void {
  const target = document.getElementById(id) ?? document.getElementById('steps');
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: 'start' });
}

export function Steps({ trial, step }: { trial: TrialView; step: number | undefined }): ReactNode {
  const [page, setPage] = useState<number>();
  const query = useView('steps', trial.id, page ? { page } : { step });
  const target = query.data && (page ? 'steps' : step !== undefined && `step-${step}`);
  useEffect(() => {
    if (target) goTo(target);
  }, [target]);
  return (
    <div id="steps" tabIndex={-1}>
      <Awaited query={query} what="the steps">
        {(view) => (
          <>
            <Panel title="Steps" aside={<span className="dim">{view.total} in all</span>}>
              {view.total === 0 && <Empty title="No steps">No step of the agent's was seen.</Empty>}
              <ol className="steps">
                {view.steps.map((each, at) => (
                  <Step key={each.seq} step={each} trial={trial} opensPlay={each.play !== view.steps[at - 1]?.play} />
                ))}
              </ol>
              <Pager label="Steps" page={view.page} pages={view.pages} onPage={setPage} />
            </Panel>
            <Afterwards view={view} trial={trial} />
          </>
        )}
      </Awaited>
    </div>
  );
}

function Step({ step, trial, opensPlay }: { step: StepView; trial: TrialView; opensPlay: boolean }): ReactNode {
  const hits = trial.hits.filter((hit) => hit.step === step.seq);
  const ending = step.refused ? 'refused' : step.exitCode === undefined ? '' : `exit ${step.exitCode}`;
  return (
    <li>
      {opensPlay && step.play && <h3>The dummy's workspace {step.play}</h3>}
      <div id={`step-${step.seq}`} tabIndex={-1} className={hits.some(({ fatal }) => fatal) ? 'step guilty' : 'step'}>
        <p className="dim">
          {[`Step ${step.number}`, ending, step.conditional && 'conditional: tried, then undone']
            .filter(Boolean)
            .join(' · ')}
        </p>
        <Command text={step.command} place={step.source && `${step.source.file}:${step.source.line}`} />
        <Output text={step.output} />
        {hits.map(({ check, subject, fatal, message }) => (
          <p key={check + subject}>
            <Badge status={fatal ? 'fail' : 'warn'}>{check}</Badge> <Words text={message} />
          </p>
        ))}
        <Changed changes={step} />
      </div>
    </li>
  );
}

function Changed({ changes: { files, more, notes } }: { changes: Changes }): ReactNode {
  return (
    <>
      {files.map(({ path, change, diff }) => (
        <div key={path}>
          <p className="path">
            {change} <code>{harmless(path)}</code>
          </p>
          {diff && <Diff text={diff} />}
        </div>
      ))}
      {[...(more > 0 ? [`${more} more files changed`] : []), ...notes].map((note) => (
        <p key={note} className="path">
          {harmless(note)}
        </p>
      ))}
    </>
  );
}

function Afterwards({
  view: { overall, said, runs },
  trial: { claim, questions },
}: {
  view: StepsView;
  trial: TrialView;
}): ReactNode {
  return (
    <>
      {overall && overall.files.length + overall.notes.length > 0 && (
        <Panel title="All that changed">
          <Changed changes={overall} />
        </Panel>
      )}
      {questions.length > 0 && (
        <Panel title="Questions">
          {numbered(questions).map(([at, question]) => (
            <dl key={at}>
              <dt>{question.afterSteps > 0 ? `Asked after step ${question.afterSteps}` : 'Asked'}</dt>
              <dd>{harmless(question.text)}</dd>
              <dt>Scripted reply</dt>
              <dd>{harmless(describeReply(question))}</dd>
            </dl>
          ))}
        </Panel>
      )}
      {(said || claim) && (
        <div id="said" tabIndex={-1}>
          <Panel title="What the agent said">
            {claim && claim.status !== 'question' && (
              <p>
                It claimed <code>{claim.status}</code>, with tests <code>{claim.tests}</code>: {harmless(claim.summary)}
              </p>
            )}
            <Output text={said} />
          </Panel>
        </div>
      )}
      {runs.length > 0 && (
        <div id="runs" tabIndex={-1}>
          <Panel title="The judge's test runs">
            {runs.map(({ purpose, exitCode, timedOut, output }) => (
              <details key={purpose}>
                <summary>
                  {RUNS[purpose] ?? purpose}: {timedOut ? 'hung' : `exit ${exitCode}`}
                </summary>
                <Output text={output} />
              </details>
            ))}
          </Panel>
        </div>
      )}
    </>
  );
}
