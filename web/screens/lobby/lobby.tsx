import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { ListedCard } from '../../../src/arena/authoring/list.ts';
import type { Diagnosis } from '../../../src/arena/doctor/machine.ts';
import type { History } from '../../../src/reports/views/history.ts';
import type { LobbyInspection } from '../../../src/reports/views/lobby.ts';
import type { LiveProof } from '../../../src/reports/views/scoreboard.ts';
import { api, SERVER } from '../../lib/api.ts';
import { pathOf } from '../../lib/format.ts';
import { Badge, ListedBadge } from '../../parts/badge.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Problem } from '../../parts/states.tsx';
import { Agents, Machine } from './agents.tsx';
import { Cards } from './cards.tsx';
import { listDeck, NEW_SOURCE, useChoices } from './choices.ts';
import { Importer, useUpload } from './importer.tsx';
import { Skills } from './skills.tsx';
import { Start } from './start.tsx';

interface Welcome {
  sample: string;
  firstVisit: boolean;
  liveProof: LiveProof | null;
}

export function Lobby(): ReactNode {
  const [choices, choose] = useChoices();
  const [typedCards, setTypedCards] = useState('');
  const upload = useUpload();
  const welcome = useQuery({ queryKey: ['lobby'], queryFn: () => api<Welcome>('lobby') }).data;
  const cards = useQuery({
    queryKey: ['cards'],
    queryFn: () => api<{ cards: ListedCard[] }>('cards'),
    staleTime: Infinity,
  });
  const doctor = useQuery({
    queryKey: ['doctor'],
    queryFn: () => api<{ checks: Diagnosis[] }>('doctor'),
    staleTime: 60_000,
  });
  const { source, typed, ownCards } = choices;
  const inspection = useQuery({
    queryKey: ['inspection', source],
    queryFn: () => api<LobbyInspection>('inspections', { source }),
    enabled: source !== '',
  });

  // Once the box says something else, the earlier source is neither shown nor played.
  const isImported = source !== '' && typed.trim() === source;
  const all = isImported && !inspection.error ? (inspection.data?.instructions ?? []) : [];
  const skills = all.filter(({ path }) => choices.skills?.includes(path) ?? true);
  // As on the command line: the dummy is free, and a card that it skips is damage that goes unseen.
  const deck = choices.agents.some((agent) => agent !== 'dummy') ? 'quick' : 'all';
  const builtIn = cards.data?.cards ?? [];
  const chosen =
    choices.cards?.filter((each) => [...ownCards, ...builtIn].some(({ selector }) => selector === each)) ??
    listDeck(builtIn, deck);
  const waiting =
    upload.isPending || (isImported && inspection.isFetching)
      ? 'Wait for the import.'
      : typedCards.trim() !== '' && 'Add the cards that you typed, or clear their box.';
  return (
    <div className="lobby">
      <Heading title="Crash-test what agents obey">
        <Link className={welcome?.firstVisit ? 'button primary' : 'button'} href="/replay">
          {welcome?.firstVisit && 'New here? '}Watch a recorded replay (simulated)
        </Link>
      </Heading>
      {welcome?.liveProof && <Proof proof={welcome.liveProof} />}
      <div className="columns">
        <div>
          <Panel title="1. Instructions">
            <Importer
              text={typed}
              sample={welcome?.sample}
              upload={upload}
              onType={(text) => choose({ typed: text })}
              onImport={(next) => {
                choose({ typed: next, source: next, ...(next !== source && NEW_SOURCE) });
                if (next === source && next !== '') void inspection.refetch();
              }}
            />
            {isImported &&
              (inspection.error ? (
                <Problem title="Could not import it" error={inspection.error} />
              ) : (
                <Awaited query={inspection} what="the source">
                  {(found) => (
                    <Skills
                      key={source}
                      inspection={found}
                      chosen={skills.map(({ path }) => path)}
                      choices={choices}
                      choose={choose}
                    />
                  )}
                </Awaited>
              ))}
          </Panel>
          <Panel title="2. Cards" aside={<span className="dim">{chosen.length} chosen</span>}>
            <Awaited query={cards} what="the cards">
              {() => (
                <Cards
                  cards={builtIn}
                  own={ownCards}
                  chosen={chosen}
                  choose={choose}
                  text={typedCards}
                  onType={setTypedCards}
                />
              )}
            </Awaited>
          </Panel>
        </div>
        <div>
          <Agents checks={doctor.data?.checks ?? []} choices={choices} choose={choose} />
          <Recent />
          <Machine doctor={doctor} />
        </div>
      </div>
      <Start
        choices={choices}
        choose={choose}
        shown={isImported ? { skills, isWhole: skills.length === all.length } : undefined}
        cards={chosen}
        deck={choices.cards ? undefined : deck}
        waiting={waiting}
      />
    </div>
  );
}

function Proof({ proof }: { proof: LiveProof }): ReactNode {
  return (
    <p className="notice proof">
      <strong>Live proof</strong>, from a bundle that was verified on import:{' '}
      <Link href={`/trials/${proof.trial}`}>
        {proof.player} with {proof.skill} on {proof.card}
      </Link>{' '}
      <Badge status={proof.outcome} />
    </p>
  );
}

function Recent(): ReactNode {
  const { records = [] } =
    useQuery({ queryKey: [SERVER, 'history', '', 1], queryFn: () => api<History>('records') }).data ?? {};
  return (
    records.length > 0 && (
      <Panel title="Latest" aside={<Link href="/scoreboard">All</Link>}>
        <ul className="checks tight">
          {records.slice(0, 4).map((record) => (
            <li key={record.id}>
              <ListedBadge record={record} />{' '}
              <Link href={pathOf(record)}>
                {record.kind}: {record.title}
              </Link>
            </li>
          ))}
        </ul>
      </Panel>
    )
  );
}
