import type { ReactNode } from 'react';
import type { Listed } from '../../src/reports/views/history.ts';
import { statusOf } from '../../src/reports/wording.ts';

const GOOD = ['✓', 'good'];
const BAD = ['✗', 'bad'];
const WARY = ['!', 'wary'];
const BUSY = ['▸', 'busy'];

const LOOKS = new Map(
  Object.entries({
    ...{ victory: GOOD, pass: GOOD, passed: GOOD, exported: GOOD, ok: GOOD, verified: GOOD, approved: GOOD },
    ...{ defeat: BAD, fail: BAD, failed: BAD },
    ...{ error: WARY, warn: WARY, inconclusive: WARY, cancelled: WARY, interrupted: WARY },
    ...{ untested: WARY, partial: WARY, missing: WARY, 'invalid-harness': WARY, blocked: WARY, timed_out: WARY },
    ...{ running: BUSY, pending: BUSY, staged: BUSY, queued: BUSY },
  }),
);

export function lookOf(status: string): { mark: string; tone: string } {
  const [mark = '–', tone = 'quiet'] = LOOKS.get(status) ?? [];
  return { mark, tone };
}

/** A mark and a word, so that nothing depends on colour. */
export function Badge({ status, children }: { status: string; children?: ReactNode }): ReactNode {
  const { mark, tone } = lookOf(status);
  return (
    <span className={`badge ${tone}`}>
      <span aria-hidden="true">{mark}</span> {children ?? status.replace(/[-_]/, ' ')}
    </span>
  );
}

/** A listed record's status. What older rules recorded has no mark or colour, since today's may be another. */
export function ListedBadge({ record }: { record: Listed }): ReactNode {
  const status = statusOf(record);
  if (record.shown) return <Badge status={record.shown.look}>{record.shown.words}</Badge>;
  return record.olderRules ? <Badge status="older">{status} by older rules</Badge> : <Badge status={status} />;
}

export function Simulated({ when = true }: { when?: boolean }): ReactNode {
  return when && <span className="tag">simulated</span>;
}
