import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { describeOlderTrial } from '../../../src/reports/older-rules.ts';
import type { TrialView } from '../../../src/reports/views/trial.ts';
import { api, useAction } from '../../lib/api.ts';
import { evidenceOf } from '../../lib/format.ts';
import { useSource, useView } from '../../lib/source.ts';
import { ExportButton } from '../../parts/export-button.tsx';
import { RepairButtons } from '../../parts/repair-buttons.tsx';
import { Heading } from '../../parts/shell.tsx';
import { Awaited, Problem } from '../../parts/states.tsx';
import { Notices } from '../../parts/words.tsx';
import { Damage, Doubts } from '../evidence/damage.tsx';
import { Ring } from './ring.tsx';

export function Fight({ id, autoplay }: { id: string; autoplay?: boolean }): ReactNode {
  return (
    <Awaited query={useView('trial', id)} what="the trial">
      {(trial) => (
        <>
          <TrialHeading trial={trial} screen="fight" />
          <Ring trial={trial} autoplay={autoplay}>
            <TrialRepair trial={trial} />
            {trial.state === 'running' && trial.match && !trial.imported && <CancelButton match={trial.match} />}
          </Ring>
          <Damage trial={trial} />
          <Doubts trial={trial} />
        </>
      )}
    </Awaited>
  );
}

export function TrialHeading({ trial, screen }: { trial: TrialView; screen: 'fight' | 'evidence' }): ReactNode {
  const tab = (name: string, href: string): ReactNode => (
    <Link href={href} aria-current={name.toLowerCase() === screen ? 'page' : undefined}>
      {name}
    </Link>
  );
  return (
    <>
      <Heading title={trial.cardName || 'Trial'}>
        <nav className="tabs" aria-label="This trial">
          {trial.match && tab('Match', `/matches/${trial.match}`)}
          {tab('Fight', `/trials/${trial.id}`)}
          {tab('Evidence', evidenceOf(trial.id))}
        </nav>
        <ExportButton id={trial.id} />
      </Heading>
      <Notices texts={describeOlderTrial(trial)} />
    </>
  );
}

/**
 * Repairs all that the skill lost in the trial's match. A script doesn't read the skill, and a trial by hand can't be
 * played again.
 */
export function TrialRepair({ trial }: { trial: TrialView }): ReactNode {
  const { id, match, skillPath, outcome, arm, imported, agent, script, followUps } = trial;
  const reads = agent !== 'manual' && (script ?? 'obedient') === 'obedient';
  return (
    <RepairButtons
      id={match || id}
      skill={skillPath}
      repairable={(trial.today?.outcome ?? outcome) === 'defeat' && arm === 'skill' && !imported && reads}
      followUps={followUps}
    />
  );
}

export function CancelButton({ match }: { match: string }): ReactNode {
  const cancel = useAction(() => api(`matches/${match}/cancel`, {}));
  return (
    useSource().live && (
      <>
        <button type="button" disabled={cancel.isPending || cancel.isSuccess} onClick={() => cancel.mutate()}>
          {cancel.isSuccess ? 'Cancelling…' : 'Cancel the match'}
        </button>
        <Problem title="Not cancelled" error={cancel.error} />
      </>
    )
  );
}
