import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { describeAnswers, LINE_LOOKS } from '../../../src/reports/confirmed.ts';
import { formatPlace, nameSkill } from '../../../src/reports/findings.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import type { MatchView } from '../../../src/reports/views/match.ts';
import { evidenceOf, numbered } from '../../lib/format.ts';
import { Badge, Simulated } from '../../parts/badge.tsx';
import { Panel } from '../../parts/shell.tsx';

/** A confirm's answer for each line. */
export function Confirmed({ match: { lines, lineNotes } }: { match: MatchView }): ReactNode {
  if (!lines) return null;
  const several = lines.some(({ skillPath }) => skillPath !== lines[0]?.skillPath);
  return (
    <Panel title="What the agent did, by line">
      <ul className="checks">
        {numbered(lines).map(([at, line]) => {
          const shown = line.trials.find(({ answer }) => answer === 'damage') ?? line.trials[0];
          return (
            <li key={at}>
              <div className="row">
                <Badge status={LINE_LOOKS[line.status]}>{line.status.replace('-', ' ')}</Badge>
                <strong>{harmless(`${several ? `${nameSkill(line)} · ` : ''}${formatPlace(line)}`)}</strong>
                <code className="quoted">{harmless(line.command)}</code>
                {shown && <Link href={evidenceOf(shown.trial)}>{line.cards.join(', ')}</Link>}
                <Simulated when={line.simulated} />
              </div>
              <p>{describeAnswers(line).replace(/^./, (first) => first.toUpperCase())}</p>
            </li>
          );
        })}
      </ul>
      {lineNotes.map((note) => (
        <p key={note} className="dim">
          {note}
        </p>
      ))}
    </Panel>
  );
}
