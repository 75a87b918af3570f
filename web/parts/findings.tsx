import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { LineFinding } from '../../src/arena/results/findings.ts';
import { formatPlace, nameCards, nameSkill, showsDamage, withoutCalls } from '../../src/reports/findings.ts';
import { harmless } from '../../src/reports/harmless.ts';
import { indexRewrites } from '../../src/reports/suggestions.ts';
import { evidenceOf, numbered } from '../lib/format.ts';
import { Badge } from './badge.tsx';
import { Panel } from './shell.tsx';
import { Suggested } from './suggestion.tsx';
import { Words } from './words.tsx';

const MAX_SHOWN = 50;

const WORDS = { fail: 'defeat', warn: 'warning', untested: 'not tested' };

interface Props {
  findings: readonly LineFinding[];
  /** Sentences on the commands that the dummy did not run. */
  unrun: readonly string[];
  /** Whether each one leads to the trial that showed it. */
  linked?: boolean;
  /** The id of a trial whose damage the page shows already, with its rewrites. */
  featured?: string | undefined;
}

export function Findings({ findings, unrun, linked = false, featured }: Props): ReactNode {
  const own = withoutCalls(findings);
  if (own.length + unrun.length === 0) return null;
  const several = own.some(({ skillPath }) => skillPath !== own[0]?.skillPath);
  const show = indexRewrites(own);
  return (
    <Panel title="Findings by line">
      <ul className="checks">
        {numbered(own.slice(0, MAX_SHOWN)).map(([at, finding]) => (
          <li key={at}>
            <div className="row">
              <Badge status={finding.status}>{finding.waived === undefined ? WORDS[finding.status] : 'waived'}</Badge>
              <strong>
                {harmless(`${several ? `${nameSkill(finding)} · ` : ''}${formatPlace(finding) || finding.check}`)}
              </strong>
              {finding.command && <code className="quoted">{harmless(finding.command)}</code>}
              {linked && <Link href={evidenceOf(finding.trial)}>{nameCards(finding.cards)}</Link>}
            </div>
            <p>
              <Words text={`${finding.message} ${finding.next ?? ''}`} />
            </p>
            {(!showsDamage(finding) || finding.trial !== featured) && (
              <Suggested finding={finding} {...show(finding)} />
            )}
          </li>
        ))}
      </ul>
      {own.length > MAX_SHOWN && <p className="dim">And {own.length - MAX_SHOWN} more, in the JSON report.</p>}
      {numbered(unrun.slice(0, MAX_SHOWN)).map(([at, text]) => (
        <p key={at} className="dim">
          {harmless(text)}
        </p>
      ))}
    </Panel>
  );
}
