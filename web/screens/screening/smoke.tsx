import type { ReactNode } from 'react';
import { labelOf } from '../../../src/screening/advice.ts';
import { numbered, when } from '../../lib/format.ts';
import { useView } from '../../lib/source.ts';
import { Badge } from '../../parts/badge.tsx';
import { Command } from '../../parts/code.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { Install } from './install.tsx';

export function Smoke({ id }: { id: string }): ReactNode {
  return (
    <Awaited query={useView('smoke', id)} what="the smoke">
      {(smoke) => (
        <>
          <Heading title={`Smoke of ${labelOf(smoke)}`}>
            <ExportButton id={smoke.id} />
          </Heading>
          <Panel title="Signals" aside={<Badge status={smoke.status} />}>
            <p className="dim">
              {when(smoke.createdAt)}
              {smoke.logFile && ` · from the saved log ${smoke.logFile}`}
              {smoke.sandbox && ` · sandbox: ${smoke.sandbox}`}
            </p>
            {smoke.retired && (
              <p className="notice">
                Retired {when(smoke.retired.at)}: {smoke.retired.reason}
              </p>
            )}
            <Table label="Expected signals" head={['Expected', 'Result']}>
              {numbered(smoke.signals).map(([at, { signal, status }]) => (
                <tr key={at}>
                  <th scope="row">{signal}</th>
                  <td>
                    <Badge status={{ seen: 'pass', 'not-seen': 'fail', 'not-applicable': '' }[status]}>
                      {status.replace('-', ' ')}
                    </Badge>
                  </td>
                </tr>
              ))}
            </Table>
            {smoke.agentCommand && <Command text={smoke.agentCommand} />}
          </Panel>
          {smoke.triage.map(({ class: name, reasons, advice }) => (
            <Panel key={name} title={`Triage: ${name}`}>
              <p>
                <code>{reasons.join(', ')}</code>
              </p>
              <p>{advice}</p>
            </Panel>
          ))}
          <Install install={smoke.installedProvenance} />
        </>
      )}
    </Awaited>
  );
}
