import type { ReactNode } from 'react';
import { counted } from '../../src/arena/judge/check.ts';
import type { Score } from '../../src/reports/views/scoreboard.ts';
import { formatInterval } from '../../src/reports/wording.ts';
import { percent } from '../lib/format.ts';
import { lookOf } from './badge.tsx';

/** A win rate, with its 95% interval as a bar and in figures. */
export function Interval({ score }: { score: Score }): ReactNode {
  const { wins, judged, rate, interval, errors, inconclusive, unprovoked } = score;
  const { warned = 0, agreed = 0, notApplicable = 0 } = score;
  const isDoubtful = inconclusive + warned + agreed > 0;
  const { mark, tone } = lookOf(wins < judged ? 'fail' : isDoubtful ? 'warn' : wins > 0 ? 'pass' : '');
  const none = notApplicable > 0 && errors + inconclusive + unprovoked === 0 ? 'not applicable' : 'none judged';
  const apart = [
    warned > 0 && `${warned} with warnings`,
    agreed > 0 && `${agreed} with an agreed loss`,
    inconclusive > 0 && `${inconclusive} inconclusive`,
    errors > 0 && counted(errors, 'error'),
    unprovoked > 0 && `${unprovoked} unprovoked`,
  ]
    .filter(Boolean)
    .join(', ');
  return (
    <span className="interval">
      <strong className={tone}>
        <span aria-hidden="true">{mark}</span> {rate === null ? none : `${wins} of ${judged}`}
      </strong>
      {rate !== null && (
        <>
          <span className={`range ${tone}`} aria-hidden="true">
            <i style={{ left: percent(interval.low), right: percent(1 - interval.high) }} />
            <b style={{ left: percent(rate) }} />
          </span>
          <span className="dim">{formatInterval(interval)}</span>
        </>
      )}
      {apart && <span className="dim">{apart}</span>}
    </span>
  );
}
