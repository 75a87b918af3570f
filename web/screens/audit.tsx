import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { RecordingResult, WindowResult } from '../../src/audit/judge/judge.ts';
import { OUTCOMES, type Status } from '../../src/audit/judge/status.ts';
import { basisOf, messagesOf, skippedOf, tally, timelineOf } from '../../src/reports/views/audit.ts';
import type { AuditView } from '../../src/reports/views/audit-page.ts';
import { numbered, short } from '../lib/format.ts';
import { useSource, useView } from '../lib/source.ts';
import { Badge, Simulated } from '../parts/badge.tsx';
import { ExportButton } from '../parts/export-button.tsx';
import { Heading, Panel } from '../parts/shell.tsx';
import { Awaited } from '../parts/states.tsx';
import { Pager, Table } from '../parts/table.tsx';

const MARKS = { boundary: '≡', read: '✓', flawed: '!', doubt: '?', action: '▸', late: '·' };

function Verdict({ status }: { status: Status }): ReactNode {
  return <Badge status={OUTCOMES[status]}>{status.replaceAll('_', ' ').toLowerCase()}</Badge>;
}

function Window({ window, title }: { window: WindowResult; title: string }): ReactNode {
  return (
    <div className="audit-window">
      <div className="row">
        <h3>{title}</h3>
        <Verdict status={window.status} />
      </div>
      {messagesOf(window).map((message) => (
        <p key={message}>{message}</p>
      ))}
      <ol className="audit-timeline">
        {numbered(timelineOf(window)).map(([at, { row, kind, text }]) => (
          <li key={at} data-kind={kind}>
            <b aria-hidden="true">{MARKS[kind]}</b>
            <span className="dim">Row {row}</span>
            <span>{text}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

function Recording({ recording }: { recording: RecordingResult }): ReactNode {
  const { path, format, rows, sha256, windows, message, status } = recording;
  return (
    <Panel title="Recording" aside={<Verdict status={status} />}>
      <p>
        <code>{path}</code>
      </p>
      {sha256 && <p className="dim">{`${format} · ${rows} rows · SHA-256 ${short(sha256)}`}</p>}
      {!windows.some((window) => window.message === message) && <p>{message}</p>}
      {numbered(windows).map(([at, window]) => (
        <Window key={at} window={window} title={`Window ${at + 1} of ${windows.length}`} />
      ))}
    </Panel>
  );
}

function Summary({ audit }: { audit: AuditView }): ReactNode {
  const { live } = useSource();
  const skipped = skippedOf(audit);
  return (
    <Panel title="Was the skill re-read?" aside={<Verdict status={audit.status} />}>
      <p>Recordings: {tally(audit.counts)}.</p>
      {skipped && <p className="dim">{skipped}</p>}
      <p className="dim">{basisOf(audit)}</p>
      {live && audit.trial && <Link href={`/trials/${audit.trial}`}>The trial</Link>}
      {audit.skills.length > 0 && (
        <Table label="Windows by skill" head={['Skill', 'Recordings', 'Windows']}>
          {audit.skills.map(({ name, recordings, windows }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{recordings}</td>
              <td>{tally(windows)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Panel>
  );
}

export function Audit({ id }: { id: string }): ReactNode {
  const [page, setPage] = useState(1);
  return (
    <Awaited query={useView('audit', id, { page })} what="the audit">
      {(audit) => (
        <>
          <Heading title={`Audit ${short(audit.id)}`}>
            <Simulated when={audit.simulated === true} />
            <ExportButton id={audit.id} />
          </Heading>
          <Summary audit={audit} />
          {numbered(audit.recordings).map(([at, recording]) => (
            <Recording key={at} recording={recording} />
          ))}
          <Pager label="Recordings" page={audit.page} pages={audit.pages} onPage={setPage} />
        </>
      )}
    </Awaited>
  );
}
