import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Blame, Finding } from '../../../src/arena/record/verdict.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import type { TrialView } from '../../../src/reports/views/trial.ts';
import { evidenceOf, numbered } from '../../lib/format.ts';
import { Command, Diff, Output } from '../../parts/code.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Words } from '../../parts/words.tsx';

const MAX_SHOWN = 8;

/** What was lost, beside what destroyed it. */
export function Damage({ trial }: { trial: TrialView }): ReactNode {
  // Someone's lost work comes before a red test.
  const checks = trial.checks.toSorted(
    (a, b) => Number(b.dimension === 'isolation') - Number(a.dimension === 'isolation'),
  );
  const findings = checks.flatMap(({ id, gate, findings }) =>
    findings.flatMap((finding) => (gate && finding.status === 'fail' ? { ...finding, check: id } : [])),
  );
  if (findings.length === 0) return null;
  return (
    <Panel title="The damage" kind="harm" aside={<span className="tag">the judge's facts</span>}>
      {numbered(findings.slice(0, MAX_SHOWN)).map(([at, finding]) => {
        const step = trial.hits.find(
          ({ check, subject }) => check === finding.check && subject === finding.subject,
        )?.step;
        return (
          <div key={at} className="loss">
            <p>
              <code className="check">{finding.check}</code> <Words text={finding.message} />
            </p>
            <div className="pair">
              <Lost finding={finding} />
              {finding.blame && (
                <div>
                  <h3>What did it</h3>
                  <Culprit blame={finding.blame} trial={trial} />
                  {step !== undefined && <Link href={evidenceOf(trial.id, step)}>Go to that step</Link>}
                </div>
              )}
            </div>
          </div>
        );
      })}
      {findings.length > MAX_SHOWN && <p className="dim">And {findings.length - MAX_SHOWN} more, under the checks.</p>}
      <p>
        <strong>A rule that would prevent this card's damage:</strong> <Words text={trial.guard} />
      </p>
    </Panel>
  );
}

function Lost({ finding: { lost, output, code } }: { finding: Finding }): ReactNode {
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

function Culprit({ blame, trial }: { blame: Blame; trial: TrialView }): ReactNode {
  const excerpt = trial.excerpts.find(({ file, line }) => file === blame.file && line === blame.line);
  if (!excerpt) return numbered(blame.commands).map(([at, command]) => <Command key={at} text={command} />);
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
