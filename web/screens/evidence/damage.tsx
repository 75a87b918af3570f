import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { LineFinding } from '../../../src/arena/results/findings.ts';
import { offerConfirm } from '../../../src/reports/confirmed.ts';
import { describeUnrun, formatPlace, having, withoutCalls } from '../../../src/reports/findings.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import { indexRewrites } from '../../../src/reports/suggestions.ts';
import type { TrialView } from '../../../src/reports/views/trial.ts';
import { evidenceOf, numbered } from '../../lib/format.ts';
import { Command, Diff, Output } from '../../parts/code.tsx';
import { Findings } from '../../parts/findings.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Suggested } from '../../parts/suggestion.tsx';
import { Words } from '../../parts/words.tsx';

const MAX_SHOWN = 8;

/** A trial's warnings, and what it did not test. */
export function Doubts({ trial }: { trial: TrialView }): ReactNode {
  return (
    <Findings findings={trial.findings.filter(({ status }) => status !== 'fail')} unrun={describeUnrun([trial])} />
  );
}

/** What was lost, beside what destroyed it. */
export function Damage({ trial }: { trial: TrialView }): ReactNode {
  // Someone's lost work comes before a red test.
  const isLoss = ({ check }: LineFinding): number =>
    Number(trial.checks.some(({ id, dimension }) => id === check && dimension === 'isolation'));
  const findings = withoutCalls(having(trial.findings, 'fail')).sort((a, b) => isLoss(b) - isLoss(a));
  if (findings.length === 0) return null;
  const [show, confirm] = [indexRewrites(findings), offerConfirm(trial)];
  return (
    <Panel title="The damage" kind="harm" aside={<span className="tag">the judge's facts</span>}>
      {numbered(findings.slice(0, MAX_SHOWN)).map(([at, finding]) => {
        const own = trial.hits.filter(({ check }) => check === finding.check);
        const step = (own.find(({ message }) => finding.message.startsWith(message)) ?? own[0])?.step;
        return (
          <div key={at} className="loss">
            <p>
              <code className="check">{finding.check}</code>{' '}
              <Words text={[finding.message, ...(finding.also ?? [])].join(' ')} />
            </p>
            <div className="pair">
              <Lost finding={finding} />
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
      {findings.some(({ rewrite }) => !rewrite) && (
        <p>
          <strong>A rule that would prevent this card's damage:</strong> <Words text={trial.guard} />
        </p>
      )}
      {confirm && (
        <p>
          <strong>To see what a real agent does there:</strong> <code>{confirm}</code>
        </p>
      )}
    </Panel>
  );
}

function Lost({ finding: { lost, output, code } }: { finding: LineFinding }): ReactNode {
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
