import { type ReactNode, useState } from 'react';
import type { MatchView } from '../../../src/reports/views/match.ts';
import { useView } from '../../lib/source.ts';
import { Findings } from '../../parts/findings.tsx';
import { Awaited, Empty, Loading } from '../../parts/states.tsx';
import { Damage } from '../evidence/damage.tsx';
import { TrialRepair } from '../fight/fight.tsx';
import { Ring } from '../fight/ring.tsx';
import { Confirmed } from './confirmed.tsx';
import { Effects } from './effects.tsx';
import { MatchHeading } from './heading.tsx';
import { Rates } from './rates.tsx';
import { Roster, sortWorstFirst } from './roster.tsx';

export function Match({ id }: { id: string }): ReactNode {
  return (
    <Awaited query={useView('match', id)} what="the match">
      {(match) => <Shown match={match} />}
    </Awaited>
  );
}

function Shown({ match }: { match: MatchView }): ReactNode {
  const running = match.state === 'running';
  const [featured] = sortWorstFirst(match.trials);
  const own = match.trials.filter(({ arm }) => arm === 'skill');
  return (
    <>
      <MatchHeading match={match} />
      {!running && <Confirmed match={match} />}
      {featured ? (
        <Featured id={featured.id} settled={!running} />
      ) : running ? (
        <Loading what="Staging the first trial" />
      ) : (
        <Empty title="No trials">No trial of this match is here.</Empty>
      )}
      {!running && (
        <Findings
          findings={own.length > 1 ? match.findings : match.findings.filter(({ status }) => status !== 'fail')}
          unrun={match.unrun}
          featured={featured?.id}
          linked
        />
      )}
      {!running && <Effects effects={match.effects} />}
      <Roster match={match} />
      <Rates match={match} />
    </>
  );
}

function Featured({ id, settled }: { id: string; settled: boolean }): ReactNode {
  const query = useView('trial', id);
  // The last trial stays up until the next has been read, so that the page doesn't jump.
  const [shown, setShown] = useState(query.data);
  if (query.data && query.data !== shown) setShown(query.data);
  if (!shown || query.error)
    return (
      <Awaited query={query} what="the trial">
        {() => null}
      </Awaited>
    );
  return (
    <>
      <Ring key={shown.id} trial={shown}>
        <TrialRepair trial={shown} />
      </Ring>
      {settled && <Damage trial={shown} />}
    </>
  );
}
