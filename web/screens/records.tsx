import type { ReactNode } from 'react';
import { Link, Route, Switch } from 'wouter';
import { statusOf } from '../../src/reports/wording.ts';
import { pathOf, when } from '../lib/format.ts';
import { useSource, useView } from '../lib/source.ts';
import { Badge } from '../parts/badge.tsx';
import { Command } from '../parts/code.tsx';
import { ExportButton } from '../parts/export-button.tsx';
import { Heading, Panel } from '../parts/shell.tsx';
import { Awaited, Empty } from '../parts/states.tsx';
import { Audit } from './audit.tsx';
import { Evidence } from './evidence/evidence.tsx';
import { Fight } from './fight/fight.tsx';
import { Fix } from './fix/fix.tsx';
import { PlanScreen } from './journeys/plan.tsx';
import { ReviewScreen } from './journeys/review.tsx';
import { RunScreen } from './journeys/run.tsx';
import { Match } from './match/match.tsx';
import { Repair } from './repair/repair.tsx';
import { Cases } from './screening/cases.tsx';
import { Smoke } from './screening/smoke.tsx';

/** A screen for each kind of record, whether it comes from the server or from a bundle. */
export function RecordScreens({ location }: { location?: string }): ReactNode {
  return (
    <Switch location={location}>
      <Route path="/audits/:id">{({ id }) => <Audit key={id} id={id} />}</Route>
      <Route path="/matches/:id">{({ id }) => <Match key={id} id={id} />}</Route>
      <Route path="/trials/:id">{({ id }) => <Fight key={id} id={id} />}</Route>
      <Route path="/trials/:id/evidence/:step?">
        {({ id, step }) => <Evidence key={id} id={id} step={step && /^\d+$/.test(step) ? Number(step) : undefined} />}
      </Route>
      <Route path="/repairs/:id">{({ id }) => <Repair key={id} id={id} />}</Route>
      <Route path="/smokes/:id">{({ id }) => <Smoke key={id} id={id} />}</Route>
      <Route path="/screenings/:id">{({ id }) => <Cases key={id} id={id} />}</Route>
      <Route path="/fixes/:id">{({ id }) => <Fix key={id} id={id} />}</Route>
      <Route path="/journey-plans/:id">{({ id }) => <PlanScreen key={id} id={id} />}</Route>
      <Route path="/journeys/:id">{({ id }) => <RunScreen key={id} id={id} />}</Route>
      <Route path="/journeys/:id/review">{({ id }) => <ReviewScreen key={id} id={id} />}</Route>
      <Route path="/records/:id">{({ id }) => <OtherRecord id={id} />}</Route>
      <Route>
        <Heading title="Not found" />
        <Empty title="No such screen">
          Go back to <Link href="/">the start</Link>.
        </Empty>
      </Route>
    </Switch>
  );
}

function OtherRecord({ id }: { id: string }): ReactNode {
  const { live } = useSource();
  return (
    <Awaited query={useView('record', id)} what="the record">
      {(record) => (
        <>
          <Heading title={record.title}>
            <ExportButton id={record.id} />
          </Heading>
          <Panel title={record.kind} aside={<Badge status={statusOf(record)} />}>
            <p>Stored {when(record.createdAt)}.</p>
            {pathOf(record).startsWith('/records/') ? (
              <>
                <p>This kind of record is read in a terminal{live ? '' : ', once its bundle is imported'}:</p>
                <Command text={`crashtest show ${record.id}`} />
              </>
            ) : (
              <Link href={pathOf(record)}>Open it</Link>
            )}
            {record.parent && <Link href={`/records/${record.parent}`}>What it belongs to</Link>}
          </Panel>
        </>
      )}
    </Awaited>
  );
}
