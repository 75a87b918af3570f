import { lazy, type ReactNode, Suspense } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { serverSource } from './lib/api.ts';
import { useLive } from './lib/live.ts';
import { SourceContext } from './lib/source.ts';
import { Shell } from './parts/shell.tsx';
import { Loading } from './parts/states.tsx';
import { Firewall } from './screens/fix/firewall.tsx';
import { Lobby } from './screens/lobby/lobby.tsx';
import { RecordScreens } from './screens/records.tsx';
import { Scoreboard } from './screens/scoreboard/scoreboard.tsx';
import { Screening } from './screens/screening/screening.tsx';

// These two bring the judge, which is half of the code and which no other screen waits for.
const Replay = lazy(async () => ({ default: (await import('./screens/judging.ts')).Replay }));
const Verify = lazy(async () => ({ default: (await import('./screens/judging.ts')).Verify }));

/** The main menu. Another rig adds its entry here, and its kinds of record to `screens/records.tsx`. */
const SCREENS = [
  { path: '/', name: 'Lobby', screen: <Lobby /> },
  { path: '/scoreboard', name: 'Scoreboard', screen: <Scoreboard /> },
  { path: '/screening', name: 'Screening', screen: <Screening /> },
  { path: '/firewall', name: 'Firewall', screen: <Firewall /> },
  { path: '/verify', name: 'Verify', screen: <Verify />, nest: true },
];

export function App(): ReactNode {
  const connected = useLive();
  const [location] = useLocation();
  const menu = SCREENS.map(({ path, name }) => (
    <Link key={path} href={path} aria-current={`/${location.split('/')[1]}` === path ? 'page' : undefined}>
      {name}
    </Link>
  ));
  return (
    <SourceContext value={serverSource}>
      <Shell menu={menu}>
        <div role="status">
          {!connected && (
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
