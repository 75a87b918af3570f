import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ScreeningOverview } from '../../../src/reports/views/screening.ts';
import { commandFor, layerName } from '../../../src/screening/advice.ts';
import type { Release } from '../../../src/screening/release.ts';
import type { SmokeHistory } from '../../../src/screening/smoke/results.ts';
import { api, SERVER } from '../../lib/api.ts';
import { short, when } from '../../lib/format.ts';
import { Badge } from '../../parts/badge.tsx';
import { Command } from '../../parts/code.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Empty } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';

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
              <Layers key={release.platform} release={release} />
            ))}
            {smokes.map((history) => (
              <Smokes key={history.platform} history={history} />
            ))}
            {screenings.length > 0 && (
              <Panel title="Sealed cases">
                <Table label="The newest screenings" head={['Run', 'Verdict', 'Cases passed', 'When']}>
                  {screenings.map(({ id, layer, platform, state, verdict, cases, createdAt }) => (
                    <tr key={id}>
                      <th scope="row">
                        <Link href={`~/screenings/${id}`}>
                          {layerName(layer)} of {platform}
                        </Link>
                      </th>
                      <td>
                        <Badge status={state === 'finished' ? verdict : state} />
                      </td>
                      <td>
                        {cases.filter((each) => each.verdict === 'pass').length} of {cases.length}
                      </td>
                      <td>{when(createdAt)}</td>
                    </tr>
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

function Layers({
  release: { platform, agentVersion, installHash, verdict, layers },
}: {
  release: Release;
}): ReactNode {
  return (
    <Panel title={`Release: ${platform} ${agentVersion ?? ''}`} aside={<Badge status={verdict} />}>
      <p className="dim">
        For install {short(installHash)}, as it was last measured. <code>crashtest screen release</code> measures it
        again.
      </p>
      <Table label={`Layers of evidence for ${platform}`} head={['Layer', 'Status', 'Evidence']}>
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
                {status === 'missing' && <code>{commandFor(layer, platform)}</code>}
              </span>
            </td>
          </tr>
        ))}
      </Table>
    </Panel>
  );
}

function Smokes({ history: { platform, status, open, runs } }: { history: SmokeHistory }): ReactNode {
  return (
    <Panel title={`Smoke: ${platform}`} aside={<Badge status={status} />}>
      <Table label={`Smokes of ${platform}`} head={['When', 'Status', 'Reasons']}>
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
