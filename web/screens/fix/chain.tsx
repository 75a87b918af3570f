import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { visible } from '../../../src/reports/harmless.ts';
import type { FixView } from '../../../src/reports/views/fix.ts';
import { listEarlierRejections } from '../../../src/reports/views/fix-wording.ts';
import { Badge } from '../../parts/badge.tsx';
import { Command, Output } from '../../parts/code.tsx';
import { Panel } from '../../parts/shell.tsx';
import { Words } from '../../parts/words.tsx';

const FAILURES = { failed: 'Failed.', refused: 'Refused.', rejected: 'Rejected.' };

export function Chain({ fix }: { fix: FixView }): ReactNode {
  const { chain, approval, next, imported, earlier, stage } = fix;
  const isOver = earlier !== undefined || stage === 'aborted';
  const advises = !imported && !earlier;
  const rejections = listEarlierRejections(fix).map(({ id, message }) => (
    <li key={id}>
      <Badge status="fail">propose</Badge>
      <span>
        <strong>{FAILURES.rejected}</strong> {visible(message)} <Link href={`/fixes/${id}`}>Open that patch</Link>
      </span>
    </li>
  ));
  return (
    <Panel title={earlier ? 'The chain of this patch' : 'The chain'}>
      <ol className="chain">
        {chain.flatMap(({ step, done, words, failure }) => {
          const passed = step === 'approve' && !approval?.attested ? 'warn' : 'pass';
          return [
            ...(step === 'propose' ? rejections : []),
            <li key={step}>
              <Badge status={failure ? 'fail' : done ? passed : 'open'}>{step}</Badge>
              {failure ? (
                <div>
                  <Reason lead={<strong>{FAILURES[failure.word]}</strong>} message={failure.message} />
                </div>
              ) : (
                <span className={done ? undefined : 'dim'}>
                  {done ? visible(words) : isOver ? 'Not reached' : 'Not yet'}
                </span>
              )}
            </li>,
          ];
        })}
      </ol>
      {advises && <p role="status">Next: {next.advice}</p>}
      {advises && next.command && <Command text={next.command} />}
    </Panel>
  );
}

/** Below its first line, a refusal quotes what a command printed. */
export function Reason({ lead, message }: { lead: ReactNode; message: string }): ReactNode {
  const [first = '', ...printed] = message.split('\n');
  return (
    <>
      <p>
        {lead} <Words text={first} />
      </p>
      <Output text={printed.join('\n')} />
    </>
  );
}
