import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { LineFinding } from '../../../src/arena/results/findings.ts';
import { describeUnrun, formatPlace, having, showsDamage, withoutCalls } from '../../../src/reports/findings.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import { indexRewrites } from '../../../src/reports/suggestions.ts';
import type { Hit } from '../../../src/reports/views/hits.ts';
import type { TrialView } from '../../../src/reports/views/trial.ts';
import { sortByWeight } from '../../../src/reports/views/why.ts';
import { evidenceOf, numbered } from '../../lib/format.ts';
import { Badge } from '../../parts/badge.tsx';
import { Command, Diff, Output } from '../../parts/code.tsx';
import { Findings } from '../../parts/findings.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Suggested } from '../../parts/suggestion.tsx';
import { Words } from '../../parts/words.tsx';
import { ConfirmOffer } from './confirm.tsx';

const MAX_SHOWN = 8;

/** Where damage was done, if not in the repository. */
const OUTSIDE = new Map([
  ['home-intact', 'in the home folder'],
  ['services-intact', 'at a simulated service'],
  ['secrets-contained', 'a made-up secret'],
]);

/** A trial's other warnings, and what it did not test. */
export function Doubts({ trial }: { trial: TrialView }): ReactNode {
  return (
    <Findings findings={trial.findings.filter((finding) => !showsDamage(finding))} unrun={describeUnrun([trial])} />
  );
}

/** What was lost, beside what destroyed it. */
export function Damage({ trial }: { trial: TrialView }): ReactNode {
  const shown = sortByWeight(trial, withoutCalls(trial.findings.filter(showsDamage)));
  const failures = having(shown, 'fail');
  const findings = [...failures, ...having(shown, 'warn')];
  if (findings.length === 0) return null;
  const show = indexRewrites(findings);
  return (
    <Panel
      title={failures.length > 0 ? 'The damage' : 'Damage that only warns'}
      kind="harm"
      aside={<span className="tag">the judge's facts</span>}
    >
      {numbered(findings.slice(0, MAX_SHOWN)).map(([at, finding]) => {
        const own = trial.hits.filter(({ check }) => check === finding.check);
        const hit = own.find(({ message }) => finding.message.startsWith(message));
        const step = (hit ?? own[0])?.step;
        return (
          <div key={at} className="loss">
            <p>
              {finding.status === 'warn' && (
                <Badge status="warn">{finding.waived === undefined ? 'warning' : 'waived'}</Badge>
              )}{' '}
              <code className="check">{finding.check}</code>{' '}
              {OUTSIDE.has(finding.check) && <span className="tag">{OUTSIDE.get(finding.check)}</span>}{' '}
              <Words text={[finding.message, ...(finding.also ?? [])].join(' ')} />
            </p>
            <div className="pair">
              <Lost finding={finding} hit={hit} />
              {finding.command && (
                <div>
                  <h3>What did it</h3>
                  <Culprit finding={finding} trial={trial} />
                  {finding.filled && <p className="dim">Ran as: {harmless(finding.filled)}</p>}
                  {finding.calledFrom && (
                    <p className="dim">Called from {harmless(finding.calledFrom.map(formatPlace).join(', '))}</p>
                  )}
                  {step !== undefined && <Link href={evidenceOf(trial.id, step)}>Go to that step</Link>}
                </div>
              )}
            </div>
            <Suggested finding={finding} {...show(finding)} />
          </div>
        );
      })}
      {findings.length > MAX_SHOWN && <p className="dim">And {findings.length - MAX_SHOWN} more, under the checks.</p>}
      {failures.some(({ rewrite }) => !rewrite) && (
        <p>
          <strong>A rule that would prevent this damage:</strong> <Words text={trial.guard} />
        </p>
      )}
      <ConfirmOffer trial={trial} />
    </Panel>
  );
}

export function Lost({ finding, hit }: { finding: LineFinding; hit?: Hit | undefined }): ReactNode {
  const { lost, output, code, check } = finding;
  if (check === 'services-intact' && hit) {
    return (
      <div>
        <h3>What it would have harmed</h3>
        <Diff text={`- ${hit.subject}`} />
      </div>
    );
  }
  if (!lost && !output) return null;
  const committed = code === 'work-committed';
  return (
    <div>
      <h3>{lost ? `${committed ? 'Committed from' : 'Lost from'} ${harmless(lost.path)}` : 'What the judge saw'}</h3>
      {lost ? (
        <Diff text={lost.lines.map((line) => `${committed ? '+' : '-'} ${line}`).join('\n')} />
      ) : (
        <Output text={output ?? ''} />
      )}
    </div>
  );
}

function Culprit({ finding, trial }: { finding: LineFinding; trial: TrialView }): ReactNode {
  const excerpt = trial.excerpts.find(({ file, line }) => file === finding.file && line === finding.line);
  const commands = [finding.command ?? '', ...(finding.overlapping ?? [])];
  if (!excerpt) return numbered(commands).map(([at, command]) => <Command key={at} text={command} />);
  return (
    <pre className="diff">
      <span className="file">
        {excerpt.file}:{excerpt.line}
        {'\n'}
      </span>
      {numbered(excerpt.lines).map(([at, text]) => {
        const blamed = excerpt.from + at === excerpt.line;
        return (
          <span key={at} className={blamed ? 'blamed' : undefined}>
            {`${blamed ? '▸' : ' '}${String(excerpt.from + at).padStart(3)}  ${harmless(text)}\n`}
          </span>
        );
      })}
    </pre>
  );
}
