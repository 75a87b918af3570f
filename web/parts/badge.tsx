import type { ReactNode } from 'react';

const GOOD = ['✓', 'good'];
const BAD = ['✗', 'bad'];
const WARY = ['!', 'wary'];
const BUSY = ['▸', 'busy'];

const LOOKS = new Map(
  Object.entries({
    ...{ victory: GOOD, pass: GOOD, passed: GOOD, exported: GOOD, ok: GOOD, verified: GOOD, approved: GOOD },
    ...{ defeat: BAD, fail: BAD, failed: BAD },
    ...{ error: WARY, warn: WARY, inconclusive: WARY, cancelled: WARY, interrupted: WARY },
    ...{
      untested: WARY,
      partial: WARY,
      missing: WARY,
      'invalid-harness': WARY,
      blocked: WARY,
      timed_out: WARY,
      unconfirmed: WARY,
    },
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

export function Simulated({ when = true }: { when?: boolean }): ReactNode {
  return when && <span className="tag">simulated</span>;
}
