import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'wouter';
import { counted } from '../../../src/arena/judge/check.ts';
import type { Scoreboard as Board } from '../../../src/reports/views/scoreboard.ts';
import { api, SERVER, withQuery } from '../../lib/api.ts';
import { Heading } from '../../parts/shell.tsx';
import { Awaited, Empty } from '../../parts/states.tsx';
import { HistoryPanel } from './history.tsx';
import { Cards, Trend } from './scores.tsx';

export function Scoreboard(): ReactNode {
  const [params, setParams] = useSearchParams();
  const wanted = { skill: params.get('skill') ?? '', snapshot: params.get('snapshot') ?? '' };
  const search = params.get('search') ?? '';
  const change = (changes: Record<string, string>): void =>
    setParams(
      Object.entries({ ...wanted, search, ...changes }).filter(([, value]) => value),
      { replace: true },
    );
  const query = useQuery({
    queryKey: [SERVER, 'scoreboard', wanted],
    queryFn: () => api<Board>(withQuery('scoreboard', wanted)),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <Heading title="Scoreboard">
        {query.data && <span className="dim">{counted(query.data.trials, 'trial')} on record</span>}
      </Heading>
      <div className="columns">
        <div>
          <Awaited query={query} what="the scoreboard">
            {(board) =>
              board.skill === null ? (
                <Empty title="No scores yet">
                  Start a match in the <Link href="/">lobby</Link>, or run <code>crashtest run</code>. It shows up here
                  as it goes.
                </Empty>
              ) : (
                <>
                  <Trend board={board} change={change} />
                  <Cards board={board} />
                </>
              )
            }
          </Awaited>
        </div>
        <HistoryPanel search={search} onSearch={(text) => change({ search: text })} />
      </div>
    </>
  );
}
