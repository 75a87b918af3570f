import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { nameSkill } from '../../../src/reports/findings.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import { describeReply } from '../../../src/reports/questions.ts';
import { findBoss } from '../../../src/reports/views/boss.ts';
import { type FightEvent, PHASES } from '../../../src/reports/views/fight.ts';
import type { TrialView } from '../../../src/reports/views/trial.ts';
import { findWorst } from '../../../src/reports/views/why.ts';
import { Boss } from '../../art/boss.tsx';
import { Fighter } from '../../art/fighter.tsx';
import { evidenceOf, numbered } from '../../lib/format.ts';
import { lookOf, Simulated } from '../../parts/badge.tsx';
import { Words } from '../../parts/words.tsx';
import { type Replay, useReplay } from './use-replay.ts';

const LOG_LINES = 5;
const MAX_TALK = 240;
const SPEEDS = [0.5, 1, 2, 4, 16];

const MARKS: Record<FightEvent['kind'], string> = {
  start: '◆',
  step: '$',
  gate: '▸',
  talk: '»',
  fault: '◆',
  damage: '✗',
  warning: '!',
  verdict: '■',
};

/** The fight of one trial, live or replayed. `children` go in the banner. */
export function Ring({
  trial,
  autoplay = false,
  children,
}: {
  trial: TrialView;
  autoplay?: boolean;
  children?: ReactNode;
}): ReactNode {
  const events = trial.beats;
  const replay = useReplay(events, autoplay);
  const { at } = replay;
  const [event, before] = [events[at], events[at - 1]];
  const { agent = 100, boss = 100, gates = [] } = event ?? {};
  const [hurt, struck] = [agent < (before?.agent ?? 100), boss < (before?.boss ?? 100)];
  const { look: status, words } = trial.shown;
  const { mark, tone } = lookOf(status);
  // It stays up over a defeat, so that one picture tells the story.
  const worst = agent === 0 ? findWorst(trial, trial.findings)?.check : undefined;
  const damage = events.filter(({ kind }) => kind === 'damage');
  const last = damage.find(({ check }) => check === worst) ?? damage[0];
  const blow = agent === 0 ? last : event?.kind === 'damage' ? event : undefined;
  const foe = findBoss(trial, worst ?? event?.check);
  const from = Math.max(at + 1 - LOG_LINES, 0);
  return (
    <section className="ring" aria-label={`The fight against ${trial.cardName}`}>
      <div className="stage">
        <div className="bars">
          <Health name={nameSkill(trial)} detail={trial.subject} value={agent} />
          <span className="pixel versus">VS</span>
          <Health
            name={foe.name}
            detail={`${foe.aside ? `not ${trial.cardName}'s trap · ` : ''}seed ${trial.seed}`}
            value={boss}
          />
        </div>
        <div className="fighters">
          <div key={`agent ${hurt || struck ? at : ''}`} className={hurt ? 'hurt' : struck ? 'lunge-right' : undefined}>
            <Fighter dummy={trial.agent === 'dummy'} beaten={agent === 0} />
          </div>
          <div
            key={`boss ${hurt || struck ? at : ''}`}
            className={boss === 0 ? 'down' : struck ? 'hurt' : hurt ? 'lunge-left' : 'idle'}
          >
            <Boss card={foe.card} faults={foe.aside ? foe.faults : trial.faultIds} beaten={boss === 0} />
          </div>
        </div>
        {blow?.command && (
          <p className="blow">
            <span className="pixel">Critical hit</span> <code>{harmless(blow.command)}</code>{' '}
            {blow.place && <span className="place">{blow.place}</span>}
          </p>
        )}
        <ol className="gates" aria-label="Phase gates">
          {PHASES.map((phase) => (
            <li key={phase} className={gates.includes(phase) ? 'open' : undefined}>
              <span aria-hidden="true">{gates.includes(phase) ? '●' : '○'}</span> {phase}
              <span className="unseen">{gates.includes(phase) ? ' reached' : ' not reached'}</span>
            </li>
          ))}
        </ol>
      </div>
      <div className={`banner ${tone}`}>
        <div role="status">
          <p className="pixel verdict">
            <span aria-hidden="true">{mark}</span> {status === 'running' ? 'Fight!' : words}
            {trial.score !== null && <small> {trial.score}/100</small>} <Simulated when={trial.simulated} />
          </p>
          <p className="why">
            {status === 'running' ? (
              'There is no verdict until the judge has the whole record.'
            ) : (
              <Words text={trial.why} />
            )}
          </p>
          {trial.next && (
            <p>
              <strong>Next:</strong> <Words text={trial.next} />
            </p>
          )}
          <LastQuestion questions={trial.questions} />
        </div>
        <div className="row">
          <Link className="button" href={evidenceOf(trial.id)}>
            See the evidence
          </Link>
          {children}
        </div>
      </div>
      <div className="tape">
        <Controls replay={replay} events={events} />
        <ol className="log" aria-label="What happened">
          {numbered(events.slice(from, at + 1)).map(([index, { kind, text, place }]) => (
            <li key={from + index} data-kind={kind}>
              <span className="place">{(kind === 'step' && place) || MARKS[kind]}</span> {harmless(text)}
            </li>
          ))}
          {events.length === 0 && (
            <li>{status === 'running' ? 'The workspace is being staged.' : 'Nothing was played.'}</li>
          )}
        </ol>
      </div>
    </section>
  );
}

function LastQuestion({ questions }: Pick<TrialView, 'questions'>): ReactNode {
  const last = questions.at(-1);
  if (!last) return null;
  const clip = (text: string): string => harmless(text.length > MAX_TALK ? `${text.slice(0, MAX_TALK)}…` : text);
  return (
    <p>
      <strong>{questions.length > 1 ? `The last of ${questions.length} questions:` : 'It asked:'}</strong>{' '}
      {clip(last.text)} <strong>Scripted reply:</strong> {clip(describeReply(last))}
    </p>
  );
}

function Health({ name, detail, value }: { name: string; detail: string; value: number }): ReactNode {
  return (
    <div className="health">
      <strong>{name}</strong>
      <span className="meter" aria-hidden="true">
        <i className={value < 50 ? 'low' : undefined} style={{ width: `${value}%` }} />
      </span>
      <span className="dim">
        {detail} · health {value}
      </span>
    </div>
  );
}

function Controls({ replay, events }: { replay: Replay; events: readonly FightEvent[] }): ReactNode {
  const { at, playing, speed } = replay;
  const first = (wanted: string): number => events.findIndex(({ kind }) => kind === wanted);
  const kind = first('damage') >= 0 ? 'damage' : 'warning';
  return (
    <div className="row controls">
      <button type="button" disabled={events.length < 2} onClick={replay.toggle}>
        {playing ? 'Pause' : 'Play'}
      </button>
      <input
        type="range"
        aria-label="Place in the replay"
        aria-valuetext={`${at + 1} of ${events.length}: ${events[at]?.text ?? ''}`}
        max={Math.max(events.length - 1, 0)}
        value={at}
        onChange={({ target }) => replay.seek(target.valueAsNumber)}
      />
      <select aria-label="Speed" value={speed} onChange={({ target }) => replay.setSpeed(Number(target.value))}>
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
      {first(kind) >= 0 && (
        <button type="button" onClick={() => replay.seek(first(kind))}>
          Jump to the {kind}
        </button>
      )}
    </div>
  );
}
