import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { visible } from '../../../src/reports/harmless.ts';
import type { FixView } from '../../../src/reports/views/fix.ts';
import { ADVISORY_PARTS, describeFile, describeLock, describeStuck } from '../../../src/reports/views/fix-wording.ts';
import { numbered } from '../../lib/format.ts';
import { useView } from '../../lib/source.ts';
import { Advice } from '../../parts/advice.tsx';
import { Badge } from '../../parts/badge.tsx';
import { Diff, Output } from '../../parts/code.tsx';
import { ExportButton } from '../../parts/export-button.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited } from '../../parts/states.tsx';
import { Terms, Words } from '../../parts/words.tsx';
import { Chain, Reason } from './chain.tsx';
import { StageBadge } from './firewall.tsx';
import { Review } from './review.tsx';

export function Fix({ id }: { id: string }): ReactNode {
  return (
    <Awaited query={useView('fix', id)} what="the fix">
      {(fix) => (
        <>
          <Heading title={`Fix: ${fix.title}`}>
            {fix.earlier ? (
              <Badge status={fix.earlier.fate === 'rejected' ? 'fail' : fix.earlier.fate}>
                patch {fix.earlier.fate}
              </Badge>
            ) : (
              <StageBadge stage={fix.stage} stuck={describeStuck(fix.chain)} />
            )}
            <ExportButton id={fix.id} />
          </Heading>
          {fix.earlier && (
            <p className="notice" role="status">
              {fix.next.advice}{' '}
              <Link href={`/fixes/${fix.id}`}>{fix.earlier.later ? 'Open the later patch' : 'Open the fix'}</Link>
            </p>
          )}
          <Chain fix={fix} />
          <div className="columns even">
            <div>
              <Review fix={fix} />
              {fix.advisory && <Advisory advisory={fix.advisory} />}
            </div>
            <div>
              {fix.test && <Test test={fix.test} />}
              {fix.refusals.length > 0 && (
                <Panel title="Refused on the way">
                  {numbered(fix.refusals).map(([at, { step, message }]) => (
                    <div key={at}>
                      <Reason lead={<Badge status="fail">{step}</Badge>} message={message} />
                    </div>
                  ))}
                </Panel>
              )}
            </div>
          </div>
        </>
      )}
    </Awaited>
  );
}

function Test({ test }: { test: NonNullable<FixView['test']> }): ReactNode {
  return (
    <Panel title="The locked test" aside={<span className="tag">{test.runner}</span>}>
      {test.files.map((file) => (
        <div key={file.path}>
          <p>
            <code>{visible(file.path)}</code>{' '}
            <span className="dim">
              {file.role}, {describeFile(file)}
            </span>
          </p>
          {file.text !== null &&
            (file.change === 'changed' ? (
              <Diff text={file.text} />
            ) : (
              <pre className="output">{visible(file.text)}</pre>
            ))}
        </div>
      ))}
      {describeLock(test).map((words) => (
        <p key={words}>{visible(words)}</p>
      ))}
      {numbered(test.red).map(([at, { name, message }]) => (
        <div key={at}>
          <p>
            <Badge status="fail">red</Badge> {name}
          </p>
          <Output text={message} />
        </div>
      ))}
    </Panel>
  );
}

function Advisory({ advisory }: { advisory: NonNullable<FixView['advisory']> }): ReactNode {
  const { liveModelCall, model, via = '', fallback, confidence } = advisory;
  const body = (
    <dl>
      <dt>Confidence in its context</dt>
      <dd>{confidence}</dd>
      <Terms of={ADVISORY_PARTS.map(([field, title]) => [title, advisory[field]])} />
    </dl>
  );
  return liveModelCall ? (
    <Advice title="Advisory" author={{ via, model: model ?? undefined }}>
      <p className="dim">liveModelCall: true</p>
      {body}
    </Advice>
  ) : (
    <Panel title="Advisory" aside={<span className="tag">liveModelCall: false</span>}>
      <p className="dim">
        <Words text={`${fallback?.reason} This is fixed text, version ${fallback?.version}.`} />
      </p>
      {body}
    </Panel>
  );
}
