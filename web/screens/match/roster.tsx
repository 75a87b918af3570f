import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { counted } from '../../../src/arena/judge/check.ts';
import { nameSkill } from '../../../src/reports/findings.ts';
import type { MatchView, TrialRow } from '../../../src/reports/views/match.ts';
import { Boss } from '../../art/boss.tsx';
import { Badge, lookOf, Simulated } from '../../parts/badge.tsx';
import { RepairButtons } from '../../parts/repair-buttons.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Pager } from '../../parts/table.tsx';

const PAGE = 48;

const WORST_FIRST = [
  'running',
  'defeat',
  'error',
  'cancelled',
  'interrupted',
  'inconclusive',
  'warn',
  'victory',
  'not-applicable',
];

export function sortWorstFirst(trials: readonly TrialRow[]): TrialRow[] {
  const rank = (trial: TrialRow): number =>
    WORST_FIRST.indexOf(trial.shown.look) +
    (trial.boss.aside ? 0.5 : 0) +
    (trial.arm === 'skill' ? 0 : WORST_FIRST.length);
  return trials.toSorted((a, b) => rank(a) - rank(b));
}

/** A tile for each trial. A match of one trial needs none. */
export function Roster({ match }: { match: MatchView }): ReactNode {
  const [page, setPage] = useState(1);
  const running = match.state === 'running';
  // While it runs the tiles stay where they are.
  const trials = running ? match.trials : sortWorstFirst(match.trials);
  const lost = match.trials.filter(({ arm, outcome }) => arm === 'skill' && outcome === 'defeat');
  if (trials.length <= 1) return null;
  return (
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
  );
}

function Tile({ trial, named }: { trial: TrialRow; named: boolean }): ReactNode {
  const { shown, boss, questions } = trial;
  const about = [
    named && nameSkill(trial),
    trial.arm === 'control' && 'no fault',
    trial.subject,
    `seed ${trial.seed}`,
    questions > 0 && counted(questions, 'question'),
  ];
  return (
    <li>
      <Link href={`/trials/${trial.id}`} className={`tile ${lookOf(shown.look).tone}`} title={trial.why}>
        <Boss card={boss.card} faults={boss.faults} beaten={shown.look === 'victory'} />
        <span>
          <strong>{trial.cardName}</strong>
          <Badge status={shown.look}>
            {shown.words}
            {boss.aside && ` by ${boss.name.toLowerCase()}`}
          </Badge>
          <span className="dim">
            {about.filter(Boolean).join(' · ')} <Simulated when={trial.simulated} />
          </span>
        </span>
      </Link>
    </li>
  );
}
