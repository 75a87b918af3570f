import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { listGaps, listNotes } from '../../../src/reports/notes.ts';
import { describeOlder } from '../../../src/reports/older-rules.ts';
import type { MatchView } from '../../../src/reports/views/match.ts';
import { Badge } from '../../parts/badge.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Heading } from '../../parts/shell.tsx';
import { Notices } from '../../parts/words.tsx';
import { CancelButton } from '../fight/fight.tsx';
import { Resume } from './resume.tsx';

/** The match's title, status and totals, with the notes that qualify them. `doubts` counts the gutter's marks. */
export function MatchHeading({ match, doubts }: { match: MatchView; doubts: string | undefined }): ReactNode {
  const running = match.state === 'running';
  const notes = [describeOlder(match.rejudged), listGaps(match), listNotes(match)].flat();
  // A marketplace can have dozens, which would push the skill off the screen.
  const shown = notes.length > 3 ? 2 : 3;
  return (
    <>
      <Heading title={match.title || 'Match'}>
        <Badge status={match.shown.look}>{match.shown.words}</Badge>
        {doubts && !running && (
          <span className="badge unknown">
            <span aria-hidden="true">?</span> {doubts}
          </span>
        )}
        <span role="status">{match.totals}</span>
        {match.parent && <Link href={`/repairs/${match.parent}`}>Back to the repair</Link>}
        {match.confirms && !match.imported && (
          <Link href={`/matches/${match.confirms}`}>Back to the dummy's match</Link>
        )}
        {running && !match.imported ? <CancelButton match={match.id} /> : <ExportButton id={match.id} />}
      </Heading>
      <Notices texts={notes.slice(0, shown)} />
      {notes.length > shown && (
        <details className="notice">
          <summary>{notes.length - shown} more notes on this match</summary>
          <Notices texts={notes.slice(shown)} />
        </details>
      )}
      {match.resume && <Resume id={match.id} resume={match.resume} />}
    </>
  );
}
