import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { toPlayerKey } from '../../../src/arena/results/effects/effect.ts';
import { listPhrases } from '../../../src/reports/effects.ts';
import type { MatchView } from '../../../src/reports/views/match.ts';
import type { SkillsView } from '../../../src/reports/views/skill/types.ts';
import { useView } from '../../lib/source.ts';
import { Findings } from '../../parts/findings.tsx';
import { Awaited, Empty, Loading, Problem } from '../../parts/states.tsx';
import { Notices } from '../../parts/words.tsx';
import { Damage } from '../evidence/damage.tsx';
import { Featured } from '../skill/featured.tsx';
import { SkillPage } from '../skill/page.tsx';
import { Confirmed } from './confirmed.tsx';
import { Effects } from './effects.tsx';
import { MatchHeading } from './heading.tsx';
import { Rates } from './rates.tsx';
import { Roster, sortWorstFirst } from './roster.tsx';

export function Match({ id }: { id: string }): ReactNode {
  const skills = useView('skills', id);
  return (
    <Awaited query={useView('match', id)} what="the match">
      {(match) => <Shown match={match} query={skills} />}
    </Awaited>
  );
}

function Shown({ match, query }: { match: MatchView; query: UseQueryResult<SkillsView> }): ReactNode {
  const { data: skills, error, isLoading, refetch } = query;
  const worst = skills?.instructions[0];
  const running = match.state === 'running';
  const [featured] = sortWorstFirst(match.trials);
  // The skill's page tells all that has a line, and a few of one player's effects at a time.
  const isOffPage =
    !worst || skills.instructions.some(({ unplaced }) => unplaced.some(({ status }) => status === 'fail'));
  const hasMoreEffects =
    new Set(match.effects.map(toPlayerKey)).size > 1 ||
    listPhrases(match.effects).length > (worst?.effects.length ?? 0);
  return (
    <>
      <div className="first-screen">
        <MatchHeading match={match} doubts={skills?.doubts} />
        {worst && <SkillPage match={match} skills={skills} worst={worst} />}
        {isLoading && <Loading what="Reading the skill" />}
        {!worst && !isLoading && (
          <>
            <Problem title="Could not read the skill" error={error} retry={() => refetch()} />
            {featured && <Notices texts={skills?.notes ?? []} />}
            {featured ? (
              <Featured id={featured.id} />
            ) : running ? (
              <Loading what="Staging the first trial" />
            ) : (
              <Empty title="No trials">No trial of this match is here.</Empty>
            )}
          </>
        )}
      </div>
      {!running && !isLoading && (
        <>
          <Confirmed match={match} />
          {isOffPage && featured && <TrialDamage id={featured.id} />}
          {!worst && <Findings findings={match.findings} unrun={match.unrun} featured={featured?.id} linked />}
          {hasMoreEffects && <Effects effects={match.effects} />}
        </>
      )}
      <Roster match={match} />
      <Rates match={match} />
    </>
  );
}

function TrialDamage({ id }: { id: string }): ReactNode {
  const { data } = useView('trial', id);
  return data && <Damage trial={data} />;
}
