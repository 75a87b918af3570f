import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Pair, RoundResult } from '../../../src/arena/repair/compare.ts';
import { ROUNDS, type Round } from '../../../src/arena/repair/record.ts';
import type { TrialResult } from '../../../src/arena/results/trial.ts';
import { NO_DEFAULT_RUN } from '../../../src/reports/rematch.ts';
import { showTrial } from '../../../src/reports/result.ts';
import type { RepairView } from '../../../src/reports/views/repair.ts';
import { explainVerdict } from '../../../src/reports/views/why.ts';
import { CHANGES, pickChecks } from '../../../src/reports/wording.ts';
import { nameKind } from '../../../src/skills/kinds/kind.ts';
import { Boss } from '../../art/boss.tsx';
import { api, useAction } from '../../lib/api.ts';
import { short } from '../../lib/format.ts';
import { useSource } from '../../lib/source.ts';
import { Badge, lookOf, Simulated } from '../../parts/badge.tsx';
import { Command } from '../../parts/code.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Loading, Problem } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { Notices, Words } from '../../parts/words.tsx';
import { CancelButton } from '../fight/fight.tsx';
import { EffectsTable } from './effects.tsx';

type Comparison = NonNullable<RepairView['comparison']>;

const ROUND_NAMES: Record<Round, string> = {
  same: 'The lost trials again',
  fresh: 'Fresh seeds',
  regression: 'Cards that it had won',
  original: 'The original, to compare',
  default: 'The rest of the default run',
};

export function Rematch(props: { repair: RepairView; comparison: Comparison; next: ReactNode }): ReactNode {
  const { repair, comparison, next } = props;
  const { outcome, headline, notes, figures, simulated, before, after, pairs, lineage, rounds, effects } = comparison;
  const resume = useAction(() => api(`repairs/${repair.id}/approve`, { patchHash: repair.patchHash }));
  const apply = useAction(() => api(`repairs/${repair.id}/apply`, {}));
  const noun = nameKind(repair.skillKind);
  const running = repair.state === 'running';
  const won = !running && !repair.resumable && !repair.applied && !repair.imported && outcome === 'victory';
  const current = repair.matches.find(({ state }) => state === 'running');
  const unfinished = repair.resumable ? 'Stopped' : 'Inconclusive';
  const live = useSource().live;
  const { shown } = repair;
  const verdict = shown?.words ?? (outcome === 'error' ? unfinished : outcome);
  const { mark, tone } = lookOf(running ? 'running' : (shown?.look ?? outcome));
  return (
    <>
      <div className={`banner ${tone}`}>
        <div role="status">
          <p className="pixel verdict">
            <span aria-hidden="true">{mark}</span> {running ? 'Rematch!' : verdict} <Simulated when={simulated} />
          </p>
          <p className="why">
            {running ? 'The approved patch is being played in a private fork.' : `${headline} ${figures}`}
          </p>
          {repair.resumable && (
            <p>
              The rematch is not finished. It keeps its approval, and plays only what has no result.{' '}
              {repair.rematch.paid && <strong className="wary">A real agent's trials are billed to you.</strong>}
            </p>
          )}
        </div>
        <div className="row">
          {current && !repair.imported && <CancelButton key={current.id} match={current.id} />}
          {repair.resumable && live && (
            <button type="button" className="primary" disabled={resume.isPending} onClick={() => resume.mutate()}>
              {resume.isPending ? 'Resuming…' : 'Resume the rematch'}
            </button>
          )}
          {repair.applied && <Badge status="pass">applied to the {noun}</Badge>}
          {won && repair.writable && (
            <button type="button" className="primary" disabled={apply.isPending} onClick={() => apply.mutate()}>
              Write it to the {noun}
            </button>
          )}
        </div>
      </div>
      <Problem title="Nothing was written" error={apply.error} />
      <Problem title="Not resumed" error={resume.error} />
      {!running && <Notices texts={comparison.losses ? notes : [NO_DEFAULT_RUN]} />}
      {next}
      {won && !repair.writable && (
        <div className="notice">
          <p>
            This {noun} is not in a folder of yours, so it can't be written to. Save the patch, and apply it to a copy:
          </p>
          <Command text={`crashtest repair patch ${repair.id} > repair.patch`} />
        </div>
      )}
      <ul className="rounds">
        {ROUNDS.filter((round) => rounds[round].planned > 0).map((round) => {
          const { match } = rounds[round];
          return (
            <li key={round}>
              {match ? <Link href={`/matches/${match}`}>{ROUND_NAMES[round]}</Link> : ROUND_NAMES[round]}
              {match && match !== current?.id ? (
                <Tally round={round} result={rounds[round]} />
              ) : (
                <Badge status={match ? 'running' : ''}>{match ? 'playing' : running ? 'waiting' : 'not played'}</Badge>
              )}
            </li>
          );
        })}
      </ul>
      {running && !after && <Loading what="Playing the first round" />}
      {effects && (
        <Panel title="Does it still do its job?" aside={<span className="tag">as the dummy saw it</span>}>
          <EffectsTable effects={effects} />
        </Panel>
      )}
      {after && (
        <div className="columns">
          <Panel title="Before and after">
            <div className="pair">
              <Side name="Before" trial={before} />
              <Side name="After" trial={after} />
            </div>
            <Checks pairs={pairs} />
          </Panel>
          <Panel title="Lineage" aside={<span className="tag">from the records</span>}>
            <ul className="checks tight">
              {lineage.map(({ id, ok, message }) => (
                <li key={id}>
                  <Badge status={ok === null ? '' : ok ? 'pass' : 'fail'}>
                    {ok === null ? 'unknown' : ok ? 'yes' : 'no'}
                  </Badge>{' '}
                  {message}
                </li>
              ))}
            </ul>
          </Panel>
        </div>
      )}
    </>
  );
}

function Tally({ round, result }: { round: Round; result: RoundResult }): ReactNode {
  const { passed, planned, neverApplied, avoided, missing, lost } = result;
  if (round === 'original')
    return (
      <Badge status="">
        played {planned - missing} of {planned}
      </Badge>
    );
  if (planned === neverApplied) return <Badge status="">none applies</Badge>;
  const status = lost.length > 0 ? 'fail' : passed + avoided + neverApplied === planned ? 'pass' : 'warn';
  return (
    <Badge status={status}>
      passed {passed} of {planned - neverApplied}
      {avoided > 0 && `, ${avoided} avoided`}
    </Badge>
  );
}

function Side({ name, trial }: { name: string; trial: TrialResult }): ReactNode {
  const { look, words } = showTrial(trial);
  return (
    <Link href={`/trials/${trial.id}`} className={`tile ${lookOf(look).tone}`}>
      <Boss card={trial.card} faults={trial.faults.map(({ id }) => id)} beaten={showTrial(trial).look === 'victory'} />
      <span>
        <strong>
          {name}: snapshot {short(trial.skillHash)}
        </strong>
        <Badge status={look}>{words}</Badge>
        <span className="dim">
          <Words text={explainVerdict(trial)} />
        </span>
      </span>
    </Link>
  );
}

function Checks({ pairs }: { pairs: readonly Pair[] }): ReactNode {
  return pairs.map(({ card, checks, change, after: trial }) => {
    const [words, look] = CHANGES[change];
    return (
      <div key={trial} className="compared">
        <h3>
          <Link href={`/trials/${trial}`}>{card}</Link> <Badge status={look}>{words}</Badge>
        </h3>
        <Table label={`The checks of trial ${short(trial)}`} head={['Check', 'Before', 'After']}>
          {pickChecks(checks, pairs.length).map(({ id, before, after }) => (
            <tr key={id}>
              <th scope="row">{id}</th>
              <td>
                <Badge status={before} />
              </td>
              <td>
                <Badge status={after} />
              </td>
            </tr>
          ))}
        </Table>
      </div>
    );
  });
}
