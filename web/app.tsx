import { lazy, type ReactNode, Suspense } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { PUBLIC_DEMO, serverSource } from './lib/api.ts';
import { useLive } from './lib/live.ts';
import { SourceContext } from './lib/source.ts';
import { Shell } from './parts/shell.tsx';
import { Loading } from './parts/states.tsx';
import { Firewall } from './screens/fix/firewall.tsx';
import { Journeys } from './screens/journeys/journeys.tsx';
import { Lobby } from './screens/lobby/lobby.tsx';
import { RecordScreens } from './screens/records.tsx';
import { Scoreboard } from './screens/scoreboard/scoreboard.tsx';
import { Screening } from './screens/screening/screening.tsx';

// These two bring the judge, which is half of the code and which no other screen waits for.
const Replay = lazy(async () => ({ default: (await import('./screens/judging.ts')).Replay }));
const Verify = lazy(async () => ({ default: (await import('./screens/judging.ts')).Verify }));

/** The main menu. Another rig adds its entry here, and its kinds of record to `screens/records.tsx`. */
const OWN_SCREENS = [
  { path: '/', name: 'Lobby', screen: <Lobby /> },
  { path: '/scoreboard', name: 'Scoreboard', screen: <Scoreboard /> },
  { path: '/screening', name: 'Screening', screen: <Screening /> },
  { path: '/firewall', name: 'Firewall', screen: <Firewall /> },
  { path: '/journeys', name: 'Journeys', screen: <Journeys /> },
  { path: '/verify', name: 'Verify', screen: <Verify />, nest: true },
];

const PUBLIC_SCREENS = [
  { path: '/', name: 'Journeys', screen: <Journeys /> },
  { path: '/replay', name: 'Replay', screen: <Replay />, nest: true },
];

const SCREENS = PUBLIC_DEMO ? PUBLIC_SCREENS : OWN_SCREENS;

/** A visitor may follow only the run that they are looking at. */
function streamFor(location: string): string | undefined {
  if (!PUBLIC_DEMO) return '/api/events';
  const run = /^\/journeys\/([0-9a-f]{16})$/.exec(location)?.[1];
  return run && `/api/events?record=${run}`;
}

export function App(): ReactNode {
  const [location] = useLocation();
  const connected = useLive(streamFor(location));
  const section = `/${location.split('/')[1]}`.replace(/^\/journey.*/, PUBLIC_DEMO ? '/' : '/journeys');
  const menu = SCREENS.map(({ path, name }) => (
    <Link key={path} href={path} aria-current={section === path ? 'page' : undefined}>
      {name}
    </Link>
  ));
  return (
    <SourceContext value={serverSource}>
      <Shell menu={menu}>
        <div role="status">
          {!connected && !PUBLIC_DEMO && (
            <p className="notice">
              The server is not answering. Start <code>crashtest arcade</code> again, and this page goes on from where
              it was.
            </p>
          )}
        </div>
        <Suspense fallback={<Loading what="Loading the judge" />}>
          <Switch>
            {SCREENS.map(({ path, screen, nest }) => (
              <Route key={path} path={path} nest={nest}>
                {screen}
              </Route>
            ))}
            <Route path="/replay" nest>
              <Replay />
            </Route>
            <Route>
              <RecordScreens />
            </Route>
          </Switch>
        </Suspense>
      </Shell>
    </SourceContext>
  );
}
