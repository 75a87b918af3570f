import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { counted } from '../../../src/arena/judge/check.ts';
import { describeLeftOut, listGaps, listNotes } from '../../../src/reports/notes.ts';
import { describeOlder } from '../../../src/reports/older-rules.ts';
import type { MatchView } from '../../../src/reports/views/match.ts';
import { statusOf } from '../../../src/reports/wording.ts';
import { Badge } from '../../parts/badge.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Heading } from '../../parts/shell.tsx';
import { Notices } from '../../parts/words.tsx';
import { CancelButton } from '../fight/fight.tsx';

/** The match's title, status and totals, with the notes that qualify them. */
export function MatchHeading({ match }: { match: MatchView }): ReactNode {
  const running = match.state === 'running';
  const own = match.trials.filter(({ arm }) => arm === 'skill');
  const lost = own.filter(({ outcome }) => outcome === 'defeat');
  const ended = match.trials.filter(({ state }) => state !== 'running').length;
  const open = own.filter(({ outcome }) => outcome === 'inconclusive').length;
  const idle = own.filter(({ outcome }) => outcome === 'not-applicable').length;
  const totals = [
    `lost ${lost.length} of ${counted(own.length - idle, 'trial')}`,
    open > 0 && `${open} inconclusive`,
    idle > 0 && `${idle} not applicable`,
    ...match.asked,
    ...describeLeftOut(match),
    match.reason,
  ];
  const notes = [describeOlder(match.rejudged), listGaps(match), listNotes(match)].flat();
  return (
    <>
      <Heading title={match.title || 'Match'}>
        <Badge status={statusOf(match)} />
        <span role="status">
          {running ? `${ended} of ${counted(match.planned, 'trial')} done` : totals.filter(Boolean).join(', ')}
        </span>
        {match.parent && <Link href={`/repairs/${match.parent}`}>Back to the repair</Link>}
        {running && !match.imported ? <CancelButton match={match.id} /> : <ExportButton id={match.id} />}
      </Heading>
      <Notices texts={notes.slice(0, 20)} />
    </>
  );
}
