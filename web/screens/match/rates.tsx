import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Rate } from '../../../src/arena/results/rates.ts';
import { nameSkill } from '../../../src/reports/findings.ts';
import type { MatchView } from '../../../src/reports/views/match.ts';
import type { Score } from '../../../src/reports/views/scoreboard.ts';
import { formatP } from '../../../src/reports/wording.ts';
import { nameKind } from '../../../src/skills/kinds/kind.ts';
import { evidenceOf, numbered } from '../../lib/format.ts';
import { Simulated } from '../../parts/badge.tsx';
import { Interval } from '../../parts/interval.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Table } from '../../parts/table.tsx';

const MAX_ROWS = 200;

const CELL = ['skillPath', 'card', 'subject'] as const;

const OTHERS = [
  ['baseline', 'With no skill'],
  ['control', 'With no fault'],
] as const;

export function Rates({ match: { rates, rescues, trials } }: { match: MatchView }): ReactNode {
  const arms = OTHERS.filter(([arm]) => rates.some((rate) => rate[arm]));
  const won = trials.filter(({ arm, shown }) => arm === 'skill' && shown.words.startsWith('victory with'));
  const addCaveats = (rate: Rate): Score => {
    const same = won.filter((each) => CELL.every((key) => each[key] === rate[key]));
    const agreed = same.filter(({ shown }) => shown.words.endsWith('agreed loss')).length;
    return { ...rate, warned: same.length - agreed, agreed };
  };
  const several = rates.some(({ skillPath }) => skillPath !== rates[0]?.skillPath);
  return (
    <>
      {rescues.length > 0 && (
        <Panel title="Rescued">
          <ul>
            {numbered(rescues).map(([at, { message, card, dummyTrial }]) => (
              <li key={at}>
                {message} <Link href={evidenceOf(dummyTrial)}>The dummy's defeat on {card}</Link>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      {(arms.length > 0 || rates.some(({ judged, unprovoked }) => judged + unprovoked > 1)) && (
        <Panel title="Win rates" aside={<span className="dim">with 95% intervals</span>}>
          <Table
            label="Win rates"
            head={[
              'Card and agent',
              several ? 'With it' : `With the ${nameKind(rates[0]?.skillKind)}`,
              ...arms.map(([, title]) => title),
            ]}
          >
            {numbered(rates.slice(0, MAX_ROWS)).map(([at, rate]) => (
              <tr key={at}>
                <th scope="row">
                  {several ? `${nameSkill(rate)}: ${rate.card}` : rate.card}
                  <div className="dim">
                    {rate.subject} <Simulated when={rate.simulated} />
                  </div>
                </th>
                <td>
                  <Interval score={addCaveats(rate)} />
                  {rate.nearMisses > 0 && <div className="dim">near misses: {rate.nearMisses}</div>}
                </td>
                {arms.map(([arm]) => (
                  <td key={arm}>
                    <Compared other={rate[arm]} />
                  </td>
                ))}
              </tr>
            ))}
          </Table>
          {rates.length > MAX_ROWS && (
            <p className="dim">
              The first {MAX_ROWS} of {rates.length}. The scoreboard has them by skill.
            </p>
          )}
        </Panel>
      )}
    </>
  );
}

function Compared({ other }: { other: Rate['baseline'] }): ReactNode {
  if (!other) return <span className="dim">not run</span>;
  const { p, significant, needed } = other.paired;
  const verdict = significant
    ? `differs (${formatP(p)})`
    : needed
      ? `too few trials to tell: try ${needed}`
      : 'no difference shown';
  return (
    <>
      <Interval score={other} />
      <div className="dim">{verdict}</div>
    </>
  );
}
