import { OUTCOMES } from '../audit/judge/status.ts';
import { type AuditEvent, summarise } from '../audit/record.ts';
import { allOf } from '../evidence/record.ts';
import { compared, type Verifier } from './kind.ts';

/** The recordings are not in the record, so this judges again what was found in them. */
export const verifyAudit: Verifier<AuditEvent> = (record, events) => {
  const { status, recordings } = summarise(record.id, record.state, events);
  return [
    ...allOf(events, 'recording-audited').map((event, index) =>
      compared(`status of recording ${index + 1}`, event.status, recordings[index]?.status),
    ),
    compared('outcome', record.outcome, OUTCOMES[status]),
  ];
};
