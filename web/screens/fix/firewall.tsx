import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RecordInfo } from '../../../src/evidence/record.ts';
import type { FixStage } from '../../../src/firewall/state.ts';
import { api, SERVER } from '../../lib/api.ts';
import { when } from '../../lib/format.ts';
import { Badge } from '../../parts/badge.tsx';
import { Heading, Panel } from '../../parts/shell.tsx';
import { Awaited, Empty } from '../../parts/states.tsx';

interface Standing {
  stage: FixStage;
  /** The step that failed or was refused, in words. */
  stuck: string | null;
}

export function StageBadge({ stage, stuck }: Standing): ReactNode {
  return (
    <>
      {stage === 'proposed' ? <Badge status="pending">waits for approval</Badge> : <Badge status={stage} />}
      {stuck && <Badge status="fail">{stuck}</Badge>}
    </>
  );
}

export function Firewall(): ReactNode {
  const query = useQuery({
    queryKey: [SERVER, 'fixes'],
    queryFn: () => api<{ fixes: (RecordInfo & Standing)[] }>('fixes'),
  });
  return (
    <>
      <Heading title="Firewall" />
      <Awaited query={query} what="the fixes">
        {({ fixes }) =>
          fixes.length === 0 ? (
            <Empty title="No fixes yet">
              Begin one in your repository with <code>crashtest fix init</code>, or try{' '}
              <code>crashtest fix sample ghost</code>.
            </Empty>
          ) : (
            <Panel title="Fixes, newest first">
              {fixes.map(({ id, title, stage, stuck, createdAt }) => (
                <p key={id} className="row">
                  <StageBadge stage={stage} stuck={stuck} />
                  <Link href={`~/fixes/${id}`}>{title}</Link>
                  <span className="dim">{when(createdAt)}</span>
                </p>
              ))}
            </Panel>
          )
        }
      </Awaited>
    </>
  );
}
