import type { ReactNode } from 'react';
import type { Provenance } from '../../../src/screening/record.ts';
import { short, when } from '../../lib/format.ts';
import { Panel } from '../../parts/shell.tsx';
import { Table } from '../../parts/table.tsx';

export function Install({ install }: { install: Provenance | undefined }): ReactNode {
  if (!install) return null;
  const { platform, agentVersion, hash, parts, skill, installState: state } = install;
  const rows = [
    [`${[platform, agentVersion].filter(Boolean).join(' ')}, in all`, hash],
    ...Object.entries(parts),
    ...(skill ? [[`skill ${skill.name}`, skill.hash]] : []),
  ];
  return (
    <Panel title="What was installed">
      <Table label="Hashes of the install" head={['Part', 'Measured hash']}>
        {rows.map(([name, value = '']) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>
              <code title={value}>{short(value)}</code>
            </td>
          </tr>
        ))}
      </Table>
      {state && (
        <p>
          Its installer says: {short(state.sourceHead)} ({state.sourceDirtyState}), {when(state.installedAt)}.
        </p>
      )}
    </Panel>
  );
}
