import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { offerConfirm } from '../../../src/reports/confirmed.ts';
import type { TrialView } from '../../../src/reports/views/trial.ts';
import { api, useAction } from '../../lib/api.ts';
import { useSource } from '../../lib/source.ts';
import { Choice, Form } from '../../parts/fields.tsx';
import { Problem } from '../../parts/states.tsx';
import { TokenLimit } from '../match/token-limit.tsx';

const AGENTS = ['codex', 'claude', 'gemini', 'opencode'];
const TRIALS = ['1', '3', '5', '10'];

/** Takes a defeat of the dummy's to a real agent. */
export function ConfirmOffer({ trial }: { trial: TrialView }): ReactNode {
  const { live } = useSource();
  const command = offerConfirm(trial);
  if (!command) return null;
  return (
    <>
      <p>
        <strong>To see what a real agent does there:</strong> <code>{command}</code>
      </p>
      {live && trial.confirmable && <ConfirmForm id={trial.id} />}
    </>
  );
}

function ConfirmForm({ id }: { id: string }): ReactNode {
  const [, navigate] = useLocation();
  const [agent, setAgent] = useState('codex');
  const [trials, setTrials] = useState('3');
  const [maxTokens, setMaxTokens] = useState<number>();
  const confirm = useAction(
    () => api<{ id: string }>(`trials/${id}/confirm`, { agent, trials: Number(trials), maxTokens }),
    (match) => navigate(`/matches/${match.id}`),
  );
  return (
    <details>
      <summary>Or confirm it from here</summary>
      <Form onSubmit={() => confirm.mutate()}>
        <div className="row">
          <Choice label="Agent" value={agent} options={AGENTS} onChange={setAgent} />
          <Choice label="Trials for each card" value={trials} options={TRIALS} onChange={setTrials} />
          <TokenLimit onChange={setMaxTokens} />
        </div>
        <div className="row">
          <button type="submit" disabled={confirm.isPending}>
            Confirm with {agent} (billed)
          </button>
          <span className="dim">It plays the fewest cards that show every finding, with your own login.</span>
        </div>
        <Problem title="Nothing was started" error={confirm.error} />
      </Form>
    </details>
  );
}
