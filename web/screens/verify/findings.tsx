import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { counted } from '../../../src/arena/judge/check.ts';
import type { RecordResult, Verification } from '../../../src/evidence/bundle/verification.ts';
import { describeOutcomes, summariseChanges } from '../../../src/reports/older-rules.ts';
import { countWithheld, isOnlyRecorded, statusOf } from '../../../src/reports/wording.ts';
import { numbered, pathOf, short } from '../../lib/format.ts';
import { Badge, lookOf, Simulated } from '../../parts/badge.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Pager, Table } from '../../parts/table.tsx';

const PAGE = 40;

export function Findings({ verification }: { verification: Verification }): ReactNode {
  const { status, id, problems, records, withheld, signature, proves, doesNotProve } = verification;
  const [page, setPage] = useState(1);
  const { mark, tone } = lookOf(status);
  const subject = records.find((record) => record.id === id);
  const masked = countWithheld(withheld).map(({ noun, count }) => counted(count, noun));
  const changes = status !== 'failed' && summariseChanges(verification);
  const isEvidenceOnly = status === 'verified' && verification.page === 'unchecked';
  const why = {
    failed: 'It is not what was exported, so nothing in it is shown.',
    inconclusive: 'Nothing was altered, but an outcome rests on text that was withheld.',
    verified: proves,
  };
  return (
    <>
      <div className={`banner ${tone}`}>
        <div role="status">
          <p className="pixel verdict">
            <span aria-hidden="true">{mark}</span>{' '}
            {status === 'failed' ? 'Rejected' : isEvidenceOnly ? 'Evidence verified' : status}
          </p>
          {changes && (
            <p className="why">
              <strong>Outcome: {changes}.</strong>
            </p>
          )}
          <p className="why">{why[status]}</p>
          {status !== 'failed' && verification.page === 'unchecked' && (
            <p className="why">
              <strong>The report's own page is not verified, and could show anything.</strong> If someone else wrote it,
              read it in your own Arcade or viewer.
            </p>
          )}
        </div>
        {status !== 'failed' && subject && (
          <Link className="button primary" href={pathOf(subject)}>
            Open the {subject.kind}
          </Link>
        )}
      </div>
      {status === 'failed' ? (
        <Panel title="What changed" kind="harm">
          <ul>
            {numbered(problems.slice(0, 50)).map(([at, { record, message }]) => (
              <li key={at}>
                {record && <code>{short(record)}</code>} {message}
              </li>
            ))}
          </ul>
        </Panel>
      ) : (
        <Panel title="What was checked">
          <dl>
            <dt>Signature</dt>
            <dd>
              {signature.fingerprint
                ? `Valid, by the key ${signature.fingerprint}. Check that it is one you trust.`
                : 'None.'}
            </dd>
            {doesNotProve && <dt>It does not prove</dt>}
            {doesNotProve && <dd>{doesNotProve}</dd>}
            <dt>Withheld</dt>
            <dd>{masked.join(', ') || 'Nothing'}.</dd>
          </dl>
          <Table label="Records" head={['Record, and how it was checked', 'Outcome']}>
            {records.slice((page - 1) * PAGE, page * PAGE).map((record) => (
              <tr key={record.id}>
                <th scope="row">
                  <Link href={pathOf(record)}>
                    {record.kind}: {record.title}
                  </Link>{' '}
                  <Simulated when={record.simulated} />
                  <div className="dim">{describeChecking(record)}</div>
                </th>
                <td>
                  <Outcome record={record} />
                </td>
              </tr>
            ))}
          </Table>
          <Pager label="Records" page={page} pages={Math.ceil(records.length / PAGE)} onPage={setPage} />
        </Panel>
      )}
    </>
  );
}

/** An outcome that could not be checked is never green. */
function Outcome({ record }: { record: RecordResult }): ReactNode {
  const status = statusOf(record);
  if (record.shown) return <Badge status={record.shown.look}>{record.shown.words}</Badge>;
  if (!isOnlyRecorded(record)) return <Badge status={status} />;
  return (
    <>
      <Badge status={lookOf(status).tone === 'good' ? 'recorded' : status}>{status}</Badge>
      <div className="dim">as recorded</div>
    </>
  );
}

function describeChecking(record: RecordResult): string {
  const lacking = record.checks.flatMap(({ id, status }) => (status === 'not-recomputable' ? id : []));
  if (record.checked !== 'evidence') return 'hashes and links only';
  const notes = [
    ...(record.leftOut.length > 0 ? [`${counted(record.leftOut.length, 'record')} of it left out`] : []),
    ...(record.recorded ? [describeOutcomes(record)] : []),
    ...(lacking.length > 0 ? [`not recomputable: ${lacking.join(', ')}`] : []),
  ];
  return notes.join('; ') || 'recomputed';
}
