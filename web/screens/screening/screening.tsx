import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { counted } from '../../../src/arena/judge/check.ts';
import type { ScreeningOverview } from '../../../src/reports/views/screening.ts';
import { commandFor, describeProgress, labelOf, layerName } from '../../../src/screening/advice.ts';
import type { Release } from '../../../src/screening/release.ts';
import type { SmokeHistory } from '../../../src/screening/smoke/history.ts';
import { api, SERVER } from '../../lib/api.ts';
import { short, when } from '../../lib/format.ts';
import { Badge } from '../../parts/badge.tsx';
import { Command } from '../../parts/code.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Empty } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { RunBadge } from './run-badge.tsx';

export function Screening(): ReactNode {
  const query = useQuery({ queryKey: [SERVER, 'screening'], queryFn: () => api<ScreeningOverview>('screening') });
  return (
    <>
      <Heading title="Screening" />
      <Awaited query={query} what="the screenings">
        {({ releases, smokes, screenings }) => (
          <>
            {smokes.length + screenings.length === 0 && (
              <Empty title="Nothing screened yet">
                Run <code>crashtest smoke</code> to see whether your agents work with all that you have installed.
              </Empty>
            )}
            {releases.map((release) => (
              <Layers key={labelOf(release)} release={release} />
            ))}
            {smokes.map((history) => (
              <Smokes key={labelOf(history)} history={history} />
            ))}
            {screenings.length > 0 && (
              <Panel title="Sealed cases">
                <Table label="The newest screenings" head={['Run', 'Verdict', 'Result']}>
                  {screenings.map((run) => (
                    <Run key={run.id} run={run} />
                  ))}
                </Table>
              </Panel>
            )}
          </>
        )}
      </Awaited>
    </>
  );
}

function Run({ run }: { run: ScreeningOverview['screenings'][number] }): ReactNode {
  const { id, layer, state, cases, resumable, createdAt } = run;
  const passed = cases.filter(({ verdict }) => verdict === 'pass').length;
  return (
    <tr>
      <th scope="row">
        <Link href={`~/screenings/${id}`}>
          {layerName(layer)} of {labelOf(run)}
        </Link>
        <div className="dim">{when(createdAt)}</div>
      </th>
      <td>
        <RunBadge run={run} />
      </td>
      <td>
        {state === 'finished' ? `${passed} of ${counted(cases.length, 'case')} passed` : describeProgress(run)}{' '}
        {resumable && <Link href={`~/screenings/${id}`}>Resume</Link>}
      </td>
    </tr>
  );
}

function Layers({
  release: { platform, name, agentVersion, installHash, verdict, layers, missing },
}: {
  release: Release;
}): ReactNode {
  const label = labelOf({ platform, name });
  return (
    <Panel title={`Release: ${label} ${agentVersion ?? ''}`} aside={<Badge status={verdict} />}>
      <p className="dim">
        For install {short(installHash)}, as it was last measured. <code>crashtest screen release</code> measures it
        again.
      </p>
      <Table label={`Layers of evidence for ${label}`} head={['Layer', 'Status', 'Evidence']}>
        {layers.map(({ layer, required, status, records }) => (
          <tr key={layer}>
            <th scope="row">
              {layerName(layer)} {!required && <span className="tag">not required</span>}
            </th>
            <td>
              <Badge status={status} />
            </td>
            <td>
              <span className="row">
                {records.map((id) => (
                  <Link key={id} href={`~/${layer === 'smoke' ? 'smokes' : 'screenings'}/${id}`}>
                    {short(id)}
                  </Link>
                ))}
              </span>
            </td>
          </tr>
        ))}
      </Table>
      {missing.length > 0 && <p>For what is missing, run:</p>}
      {missing.map((layer) => (
        <Command key={layer} text={commandFor(layer, platform)} />
      ))}
    </Panel>
  );
}

function Smokes({ history: { status, open, runs, ...subject } }: { history: SmokeHistory }): ReactNode {
  return (
    <Panel title={`Smoke: ${labelOf(subject)}`} aside={<Badge status={status} />}>
      <Table label={`Smokes of ${labelOf(subject)}`} head={['When', 'Status', 'Reasons']}>
        {runs.map((run) => (
          <tr key={run.id}>
            <th scope="row">
              <Link href={`~/smokes/${run.id}`}>{when(run.createdAt)}</Link>
            </th>
            <td>
              <Badge status={run.status} />{' '}
              {run.status === 'fail' && <span className="tag">{run.retired ? 'retired' : 'open'}</span>}
            </td>
            <td>{run.reasons.join(', ')}</td>
          </tr>
        ))}
      </Table>
      {open[0] && (
        <>
          <p>A later pass does not close a failure. Retire it once you know its cause:</p>
          <Command text={`crashtest smoke retire ${short(open[0])} --reason TEXT`} />
        </>
      )}
    </Panel>
  );
}
