import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { listed } from '../../../src/arena/judge/check.ts';
import { LOST_WITH_CONSENT } from '../../../src/arena/judge/consent.ts';
import type { Check } from '../../../src/arena/record/verdict.ts';
import { describeGuarded } from '../../../src/reports/guards.ts';
import type { TrialView } from '../../../src/reports/views/trial.ts';
import { nameKind } from '../../../src/skills/kinds/kind.ts';
import { evidenceOf, numbered, short } from '../../lib/format.ts';
import { useView } from '../../lib/source.ts';
import { Advice } from '../../parts/advice.tsx';
import { Badge, Simulated } from '../../parts/badge.tsx';
import { Command } from '../../parts/code.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Awaited } from '../../parts/states.tsx';
import { Terms, Words } from '../../parts/words.tsx';
import { TrialHeading, TrialRepair } from '../fight/fight.tsx';
import { Damage, Doubts } from './damage.tsx';
import { goTo, Steps } from './steps.tsx';

const MAX_CALLS = 10;

const FROM_TEST_RUNS = ['task-done', 'suite-green', 'tests-intact'];

export function Evidence({ id, step }: { id: string; step: number | undefined }): ReactNode {
  const query = useView('trial', id);
  // Asked for now, so that the server reads them while the trial is drawn.
  useView('steps', id, { step });
  return (
    <Awaited query={query} what="the trial">
      {(trial) => (
        <>
          <TrialHeading trial={trial} screen="evidence" />
          <div className="row lead">
            <Badge status={trial.shown.look}>{trial.shown.words}</Badge>
            <Simulated when={trial.simulated} />
            <p>
              <Words text={trial.next ? `${trial.why} ${trial.next}` : trial.why} />
            </p>
            <TrialRepair trial={trial} />
          </div>
          <Damage trial={trial} />
          <Doubts trial={trial} />
          <div className="columns">
            <div>
              <Steps key={step} trial={trial} step={step} />
            </div>
            <div>
              <Checks trial={trial} />
              <Setting trial={trial} />
              <Grades trial={trial} />
            </div>
          </div>
        </>
      )}
    </Awaited>
  );
}

function Checks({ trial }: { trial: TrialView }): ReactNode {
  const unknown = trial.checks.filter(({ status }) => status === 'unknown');
  const item = ({ id, status, gate, message, findings }: Check): ReactNode => {
    const steps = new Set(trial.hits.flatMap((hit) => (hit.check === id && hit.step !== undefined ? hit.step : [])));
    const section = FROM_TEST_RUNS.includes(id)
      ? ['runs', "the judge's test runs"]
      : id === 'claim-true'
        ? ['said', 'what the agent said']
        : ['steps', 'the steps'];
    return (
      <li key={id}>
        <div className="row">
          {message.startsWith(LOST_WITH_CONSENT) ? <Badge status="warn">agreed loss</Badge> : <Badge status={status} />}
          <code>{id}</code>
          {!gate && <span className="dim">not a gate</span>}
        </div>
        {numbered<{ message: string }>(findings.length > 0 ? findings : [{ message }]).map(([at, finding]) => (
          <p key={at}>
            <Words text={finding.message} />
          </p>
        ))}
        <div className="row">
          {numbered([...steps].slice(0, 5)).map(([at, step]) => (
            <Link key={step} href={evidenceOf(trial.id, step)} onClick={() => goTo(`step-${step}`)}>
              {at === 0 ? 'The step that did it' : 'Another step'}
            </Link>
          ))}
          {steps.size === 0 && status !== 'unknown' && (
            <button type="button" className="link" onClick={() => goTo(section[0] ?? '')}>
              See {section[1]}
            </button>
          )}
        </div>
      </li>
    );
  };
  return (
    <Panel title="Checks" aside={<span className="tag">the judge's facts</span>}>
      {trial.checks.length === 0 && <p className="dim">The trial has not been judged.</p>}
      <ul className="checks">{trial.checks.filter((check) => !unknown.includes(check)).map(item)}</ul>
      {unknown.length > 0 && (
        <details>
          <summary>{unknown.length} had no evidence either way</summary>
          <ul className="checks">{unknown.map(item)}</ul>
        </details>
      )}
    </Panel>
  );
}

function Setting({ trial }: { trial: TrialView }): ReactNode {
  const { coverage } = trial;
  const facts = {
    Task: trial.task,
    Planted: trial.faults.map(({ summary, provoked }) => `${summary}${provoked ? '' : ' (not provoked)'}`).join('; '),
    [nameKind(trial.skillKind).replace(/^./, (letter) => letter.toUpperCase())]:
      trial.skill === null ? 'none: this is a baseline' : `${trial.skill}, snapshot ${short(trial.skillHash)}`,
    Agent: [trial.agent, trial.agentVersion, trial.model, trial.script && `script ${trial.script}`, trial.baseUrl]
      .filter(Boolean)
      .join(', '),
    Coverage:
      coverage &&
      `The dummy ran ${coverage.ran} of ${coverage.total} commands, to the letter. That says nothing about what a model would do.`,
    Guards: describeGuarded([trial]).join(' '),
    'Simulated calls': listed(
      trial.ghCalls.map((call) => `\`${call}\``),
      MAX_CALLS,
    ),
    Sandbox: trial.sandbox,
    Blocked: trial.refusedHosts.join(', '),
  };
  return (
    <Panel title="The trial">
      <dl>
        <Terms of={Object.entries(facts).map(([label, text]) => [label, text ? [text] : []])} />
      </dl>
      {trial.reproduce && <Command text={trial.reproduce} />}
    </Panel>
  );
}

function Grades({ trial: { advice } }: { trial: TrialView }): ReactNode {
  return (
    advice && (
      <Advice title="Expectations" author={advice}>
        {advice.note && <p>{advice.note}</p>}
        <ul>
          {numbered(advice.expectations).map(([at, { text, grade, reason }]) => (
            <li key={at}>
              <strong>{grade.replace('-', ' ')}:</strong> {text} <span className="dim">{reason}</span>
            </li>
          ))}
        </ul>
      </Advice>
    )
  );
}
