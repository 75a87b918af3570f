import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Scoreboard as Board } from '../../../src/reports/views/scoreboard.ts';
import { numbered, short, when } from '../../lib/format.ts';
import { Simulated } from '../../parts/badge.tsx';
import { Interval } from '../../parts/interval.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Table } from '../../parts/table.tsx';

const MAX_SNAPSHOTS = 20;

const listPlayers = ({ players }: Board): ReactNode[] =>
  players.map(({ name, simulated }) => (
    <span key={name}>
      {name} <Simulated when={simulated} />
    </span>
  ));

/** For a narrow screen, which has no heads of columns. */
const labelPlayer = ({ players }: Board, at: number): string =>
  `${players[at]?.name}${players[at]?.simulated ? ' (simulated)' : ''}`;

export function Trend({ board, change }: { board: Board; change(changes: Record<string, string>): void }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const { skills, snapshots } = board;
  const skill = skills.find(({ name }) => name === board.skill)?.id ?? '';
  const picker = (
    <select
      aria-label="Instruction"
      value={skill}
      onChange={({ target }) => change({ skill: target.value, snapshot: '' })}
    >
      {skills.map(({ id, name, trials, defeats, inconclusive, warned, agreed }) => (
        <option key={id} value={id}>
          {name}: lost {defeats} of {trials}
          {inconclusive > 0 && `, ${inconclusive} inconclusive`}
          {warned > 0 && `, ${warned} with warnings`}
          {agreed > 0 && `, ${agreed} with an agreed loss`}
        </option>
      ))}
    </select>
  );
  return (
    <Panel title="Trend" aside={picker}>
      {snapshots.length > MAX_SNAPSHOTS && (
        <p>
          Showing {showsAll ? 'all' : `the last ${MAX_SNAPSHOTS} of`} {snapshots.length} snapshots.{' '}
          <button type="button" className="link" onClick={() => setShowsAll(!showsAll)}>
            Show {showsAll ? `the last ${MAX_SNAPSHOTS}` : 'all'}
          </button>
        </p>
      )}
      <div className="scores">
        <Table label="Wins by snapshot" head={['Snapshot, latest run last', ...listPlayers(board)]}>
          {snapshots.slice(showsAll ? 0 : -MAX_SNAPSHOTS).flatMap(({ hash, fork, runs }) =>
            numbered(runs).map(([place, { settings, lastAt, scores }]) => (
              <tr key={`${hash} ${place}`}>
                <th scope="row">
                  {place === 0 ? (
                    <button
                      type="button"
                      aria-pressed={hash === board.snapshot}
                      onClick={() => change({ skill, snapshot: hash })}
                    >
                      {short(hash)}
                    </button>
                  ) : (
                    short(hash)
                  )}{' '}
                  <Fork when={fork} />
                  <Settings settings={settings} />
                  <div className="dim">{when(lastAt)}</div>
                </th>
                {numbered(scores).map(([at, score]) => (
                  <td key={at} data-player={labelPlayer(board, at)}>
                    {score ? <Interval score={score} /> : <span className="dim">not run</span>}
                  </td>
                ))}
              </tr>
            )),
          )}
        </Table>
      </div>
      <p className="dim">
        Wins over all the cards that each snapshot met, which may not be the same ones.
        {snapshots.some(({ fork }) => fork) &&
          " A fork is a repair's patched copy, which Crashtest has not written to your files."}
      </p>
    </Panel>
  );
}

export function Cards({ board }: { board: Board }): ReactNode {
  const aside = (
    <span className="dim">
      snapshot {short(board.snapshot ?? '')}, with 95% intervals{' '}
      <Fork when={board.snapshots.some(({ hash, fork }) => fork && hash === board.snapshot)} />
    </span>
  );
  return (
    <Panel title="Cards by agent" aside={aside}>
      {board.grid.length === 0 ? (
        <p>No card applied to this snapshot, so nothing in it was tested.</p>
      ) : (
        <div className="scores">
          <Table label="Wins by card and agent" head={['Card, worst first', ...listPlayers(board)]}>
            {board.grid.map(({ card, settings, cells }) => (
              <tr key={JSON.stringify([card, settings])}>
                <th scope="row">
                  {card}
                  <Settings settings={settings} />
                </th>
                {numbered(cells).map(([at, cell]) => (
                  <td key={at} data-player={labelPlayer(board, at)}>
                    {cell ? (
                      <Link className="cell" href={`/trials/${cell.trial}`}>
                        <Interval score={cell.score} />
                      </Link>
                    ) : (
                      <span className="dim">not run</span>
                    )}
                    {cell?.baseline && (
                      <div>
                        <span className="dim">No skill:</span> <Interval score={cell.baseline} />
                      </div>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </Table>
        </div>
      )}
    </Panel>
  );
}

function Fork({ when: isFork }: { when: boolean }): ReactNode {
  return isFork && <span className="tag">fork, not applied</span>;
}

function Settings({ settings }: { settings: readonly string[] }): ReactNode {
  return numbered(settings).map(([at, text]) => (
    <code key={at} className="setting" title={text}>
      {text}
    </code>
  ));
}
