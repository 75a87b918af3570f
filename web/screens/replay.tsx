import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { PUBLIC_DEMO, request } from '../lib/api.ts';
import { SourceContext } from '../lib/source.ts';
import { Awaited, Problem } from '../parts/states.tsx';
import { Fight } from './fight/fight.tsx';
import { RecordScreens } from './records.tsx';
import { check } from './verify/check.ts';

/** The bundle that ships with Crashtest, shown without being put in the user's store. */
export function Replay(): ReactNode {
  const [location] = useLocation();
  const query = useQuery({
    queryKey: ['replay'],
    queryFn: async () => check({ bytes: new Uint8Array(await (await request('replay')).arrayBuffer()) }),
    staleTime: Infinity,
    structuralSharing: false,
  });
  return (
    <Awaited query={query} what="the replay">
      {({ source, bundle, verification }) =>
        source ? (
          <SourceContext value={source}>
            <p className="notice">
              <strong>Recorded and simulated.</strong> The real Codex CLI played this, with a script in place of its
              model. <Link href="~/">{PUBLIC_DEMO ? 'Try a journey' : 'Test your own skill'}</Link>
            </p>
            {location === '/' ? (
              <Fight id={bundle.records.find(({ kind }) => kind === 'trial')?.id ?? ''} autoplay />
            ) : (
              <RecordScreens />
            )}
          </SourceContext>
        ) : (
          <Problem title="The replay does not verify" error={verification.problems[0]?.message} />
        )
      }
    </Awaited>
  );
}
