import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { harmless } from '../../../src/reports/harmless.ts';
import type { InstructionRow } from '../../../src/reports/views/skill/types.ts';
import { evidenceOf, numbered } from '../../lib/format.ts';
import { Badge } from '../../parts/badge.tsx';
import { Command } from '../../parts/code.tsx';
import { Words } from '../../parts/words.tsx';

const WORDS = { fail: 'defeat', warn: 'warning', untested: 'not tested' };

export function FindingBadge({ status }: { status: keyof typeof WORDS }): ReactNode {
  return <Badge status={status}>{WORDS[status]}</Badge>;
}

/** What the gutter can't show, such as the damage of an agent's own command. */
export function Unplaced({ findings }: { findings: InstructionRow['unplaced'] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <section className="line-detail">
      <h2>At no line</h2>
      {numbered(findings).map(([at, { status, message, command, trial, subject, waived }]) => (
        <article key={at}>
          <p>
            <FindingBadge status={status} /> <Words text={waived ? `${message} Waived: ${waived}` : message} />{' '}
            <Link href={evidenceOf(trial)}>The evidence ({harmless(subject)})</Link>
          </p>
          {command && <Command text={command} />}
        </article>
      ))}
    </section>
  );
}
