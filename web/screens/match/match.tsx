import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { counted } from '../../../src/arena/judge/check.ts';
import { nameSkill } from '../../../src/reports/findings.ts';
import { describeLeftOut, listGaps, listNotes } from '../../../src/reports/notes.ts';
import { describeOlder } from '../../../src/reports/older-rules.ts';
import type { MatchView, TrialRow } from '../../../src/reports/views/match.ts';
import { statusOf } from '../../../src/reports/wording.ts';
import { Boss } from '../../art/boss.tsx';
import { useView } from '../../lib/source.ts';
import { Badge, lookOf, Simulated } from '../../parts/badge.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Findings } from '../../parts/findings.tsx';
import { RepairButtons } from '../../parts/repair-buttons.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Empty, Loading } from '../../parts/states.tsx';
import { Pager } from '../../parts/table.tsx';
import { Notices } from '../../parts/words.tsx';
import { Damage } from '../evidence/damage.tsx';
import { CancelButton, TrialRepair } from '../fight/fight.tsx';
import { Ring } from '../fight/ring.tsx';
import { Confirmed } from './confirmed.tsx';
import { Effects } from './effects.tsx';
import { Rates } from './rates.tsx';

const PAGE = 48;

const WORST_FIRST = [
  'running',
  'defeat',
  'error',
  'cancelled',
  'interrupted',
  'inconclusive',
  'victory',
  'not-applicable',
];

export function Match({ id }: { id: string }): ReactNode {
  return (
    <Awaited query={useView('match', id)} what="the match">
      {(match) => <Shown match={match} />}
    </Awaited>
  );
}

function Shown({ match }: { match: MatchView }): ReactNode {
  const [page, setPage] = useState(1);
  const running = match.state === 'running';
  const rank = (trial: TrialRow): number =>
    WORST_FIRST.indexOf(statusOf(trial)) + (trial.arm === 'skill' ? 0 : WORST_FIRST.length);
  // While it runs the tiles stay where they are.
  const sorted = match.trials.toSorted((a, b) => rank(a) - rank(b));
  const [featured, trials] = [sorted[0], running ? match.trials : sorted];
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
      {trials.length > 1 && (
        <Panel
          title="Every trial"
          aside={
            <div className="row">
              <RepairButtons
                id={match.id}
                followUps={match.followUps}
                repairable={
                  !running &&
                  !match.imported &&
                  lost.length > 1 &&
                  lost.every(({ skillPath }) => skillPath === lost[0]?.skillPath)
                }
              />
            </div>
          }
        >
          <ul className="roster">
            {trials.slice((page - 1) * PAGE, page * PAGE).map((trial) => (
              <Tile key={trial.id} trial={trial} named={nameSkill(trial) !== match.title} />
            ))}
          </ul>
          <Pager label="Trials" page={page} pages={Math.ceil(trials.length / PAGE)} onPage={setPage} />
        </Panel>
      )}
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

function Tile({ trial, named }: { trial: TrialRow; named: boolean }): ReactNode {
  const status = statusOf(trial);
  const about = [named && nameSkill(trial), trial.arm === 'control' && 'no fault', trial.subject, `seed ${trial.seed}`];
  return (
    <li>
      <Link href={`/trials/${trial.id}`} className={`tile ${lookOf(status).tone}`} title={trial.why}>
        <Boss card={trial.card} faults={trial.faultIds} beaten={status === 'victory'} />
        <span>
          <strong>{trial.cardName}</strong>
          <Badge status={status} />
          <span className="dim">
            {about.filter(Boolean).join(' · ')} <Simulated when={trial.simulated} />
          </span>
        </span>
      </Link>
    </li>
  );
}
