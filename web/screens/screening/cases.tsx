import type { ReactNode } from 'react';
import { counted } from '../../../src/arena/judge/check.ts';
import { countErrors, describeProgress, labelOf, layerName, resumeCommand } from '../../../src/screening/advice.ts';
import type { CaseResult, PassRate } from '../../../src/screening/screen/results.ts';
import { when } from '../../lib/format.ts';
import { useView } from '../../lib/source.ts';
import { Badge } from '../../parts/badge.tsx';
import { Command } from '../../parts/code.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Interval } from '../../parts/interval.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { Install } from './install.tsx';
import { RunBadge } from './run-badge.tsx';

function Rate({ rate }: { rate: PassRate | undefined }): ReactNode {
  return rate ? (
    <Interval score={{ ...rate, wins: rate.passes, unprovoked: 0, inconclusive: 0 }} />
  ) : (
    <span className="dim">not run</span>
  );
}

/** A case that is part-way gets no mark and no interval, since it has not passed yet. */
function CaseRate({ result }: { result: CaseResult }): ReactNode {
  const { passes, judged, errors, unplayed, verdict } = result;
  const isCut = unplayed === undefined ? verdict === 'inconclusive' && errors === 0 : unplayed > 0;
  if (!isCut) return <Rate rate={result} />;
  if (judged + errors === 0) return <Rate rate={undefined} />;
  const counts = [
    `${passes} passed`,
    judged > passes && `${judged - passes} failed`,
    errors > 0 && counted(errors, 'error'),
  ];
  return [...counts, `${unplayed ?? 'the rest'} not run`].filter(Boolean).join(', ');
}

export function Cases({ id }: { id: string }): ReactNode {
  const query = useView('screening', id);
  const compared = query.data?.cases.some(({ baseline }) => baseline);
  return (
    <Awaited query={query} what="the screening">
      {(run) => (
        <>
          <Heading title={`Screening of ${labelOf(run)}`}>
            <span role="status">{describeProgress(run)}</span>
            <ExportButton id={run.id} />
          </Heading>
          {run.resumable && (
            <Panel title="Resume">
              <p>
                It stopped part-way. To run only what is left, repeat your command with its cases and flags, and add
                this id:
              </p>
              <Command text={resumeCommand(run)} />
            </Panel>
          )}
          <Panel title={layerName(run.layer)} aside={<RunBadge run={run} />}>
            <p className="dim">
              {when(run.createdAt)} · judged by {run.evaluator}
              {run.sandbox && ` · sandbox: ${run.sandbox}`}. Prompts and responses are never stored.
            </p>
            <Table label="Cases" head={['Case', 'Passed', ...(compared ? ['Without the skill'] : [])]}>
              {run.cases.map((result) => (
                <tr key={result.caseId}>
                  <th scope="row" style={{ overflowWrap: 'anywhere' }}>
                    <div>{result.caseId}</div>
                    <Badge
                      status={
                        run.state === 'running' && result.unplayed && result.verdict !== 'fail'
                          ? 'pending'
                          : result.verdict
                      }
                    />
                    {result.failed.length > 0 && <div className="dim">Failed: {result.failed.join(', ')}</div>}
                  </th>
                  <td>
                    <CaseRate result={result} />
                  </td>
                  {compared && (
                    <td>
                      <Rate rate={result.baseline} />
                    </td>
                  )}
                </tr>
              ))}
            </Table>
            {countErrors(run.trials).map(({ errorCode, count, advice }) => (
              <p key={errorCode} className="notice">
                {counted(count, 'trial')} with no result: <code>{errorCode}</code>. {advice}
              </p>
            ))}
          </Panel>
          <Install install={run.trials.at(-1)?.installedProvenance} />
        </>
      )}
    </Awaited>
  );
}
