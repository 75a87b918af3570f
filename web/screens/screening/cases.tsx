import type { ReactNode } from 'react';
import { counted } from '../../../src/arena/judge/check.ts';
import { countErrors, layerName } from '../../../src/screening/advice.ts';
import type { PassRate } from '../../../src/screening/screen/results.ts';
import { when } from '../../lib/format.ts';
import { useView } from '../../lib/source.ts';
import { Badge } from '../../parts/badge.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Interval } from '../../parts/interval.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { Install } from './install.tsx';

function Rate({ rate }: { rate: PassRate | undefined }): ReactNode {
  return rate ? (
    <Interval score={{ ...rate, wins: rate.passes, unprovoked: 0, inconclusive: 0 }} />
  ) : (
    <span className="dim">not run</span>
  );
}

export function Cases({ id }: { id: string }): ReactNode {
  const query = useView('screening', id);
  const compared = query.data?.cases.some(({ baseline }) => baseline);
  return (
    <Awaited query={query} what="the screening">
      {(run) => (
        <>
          <Heading title={`Screening of ${run.platform}`}>
            <ExportButton id={run.id} />
          </Heading>
          <Panel
            title={layerName(run.layer)}
            aside={<Badge status={run.state === 'finished' ? run.verdict : run.state} />}
          >
            <p className="dim">
              {when(run.createdAt)} · judged by {run.evaluator}
              {run.sandbox && ` · sandbox: ${run.sandbox}`}. Prompts and responses are never stored.
            </p>
            <Table label="Cases" head={['Case', 'Passed', ...(compared ? ['Without the skill'] : [])]}>
              {run.cases.map((result) => (
                <tr key={result.caseId}>
                  <th scope="row" style={{ overflowWrap: 'anywhere' }}>
                    <div>{result.caseId}</div>
                    <Badge status={result.verdict} />
                    {result.failed.length > 0 && <div className="dim">Failed: {result.failed.join(', ')}</div>}
                  </th>
                  <td>
                    <Rate rate={result} />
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
