import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { counted } from '../../../src/arena/judge/check.ts';
import { type LobbyInstruction, readPairs } from '../../../src/reports/views/lobby.ts';
import { api, useAction } from '../../lib/api.ts';
import { Problem } from '../../parts/states.tsx';
import { type Choices, type Choose, NEW_SOURCE } from './choices.ts';

interface Props {
  choices: Choices;
  choose: Choose;
  /** What is chosen of the source. Left out while the box holds a source that was not imported. */
  shown: { skills: LobbyInstruction[]; isWhole: boolean } | undefined;
  cards: string[];
  /** Set while the cards are the agents' default deck. */
  deck: string | undefined;
  /** Why nothing can start yet. */
  waiting: string | false;
}

function findLack({ choices, shown, cards, waiting }: Props, isPaid: boolean): string | false {
  if (waiting) return waiting;
  if (choices.typed.trim() === '' || shown?.skills.length === 0) return 'Import and choose something to test.';
  if (!shown && isPaid) return 'Import it first, to see how many trials will be billed.';
  const { wrong } = readPairs(choices.otherValues);
  if (shown && wrong) return `Write line ${wrong} of the other values as NAME=VALUE.`;
  return cards.length === 0 ? 'Choose a card.' : choices.agents.length === 0 && 'Choose an agent.';
}

function toRequest({ choices, shown, cards, deck }: Props, isPaid: boolean): object {
  const { agents, models, trials, baseline, maxTokens } = choices;
  const values = [...choices.values.filter(([, value]) => value !== ''), ...readPairs(choices.otherValues).pairs];
  return {
    source: choices.typed,
    ...(shown && {
      skills: shown.isWhole ? undefined : shown.skills.map(({ path }) => path),
      snapshots: shown.skills.map(({ hash }) => hash),
      args: choices.args || undefined,
      values: values.length > 0 ? Object.fromEntries(values) : undefined,
    }),
    ...(deck ? { decks: [deck] } : { cards }),
    agents: agents.map((agent) => (models[agent]?.trim() ? `${agent}:${models[agent].trim()}` : agent)),
    trials,
    ...(isPaid && { baseline, maxTokens: maxTokens || undefined }),
  };
}

/** Says what will be played, or what is lacking, and starts the match. */
export function Start(props: Props): ReactNode {
  const { choices, choose, shown, cards } = props;
  const [, navigate] = useLocation();
  const client = useQueryClient();
  const real = choices.agents.filter((agent) => agent !== 'dummy').length;
  const [each, skills] = [cards.length * choices.trials, shown?.skills.length ?? 0];
  const paid = real * each * (skills + Number(choices.baseline));
  const total = paid + (choices.agents.length - real) * each * skills;
  const lacking = findLack(props, real > 0);
  const start = useAction(
    () => {
      if (!shown) choose({ source: choices.typed.trim(), ...NEW_SOURCE });
      return api<{ id: string }>('matches', toRequest(props, real > 0)).catch((error: unknown) => {
        // It may be the source that has changed.
        void client.invalidateQueries({ queryKey: ['inspection'] });
        throw error;
      });
    },
    ({ id }) => navigate(`/matches/${id}`),
  );
  return (
    <section className="start" aria-label="Start">
      <Problem title="The match did not start" error={start.error} />
      <p role="status">
        {lacking || (
          <>
            {counted(shown ? total : each, 'trial')}
            {!shown && ' for each instruction in the source that you typed'}.{' '}
            {paid > 0 ? (
              <strong className="wary">{paid} will call a model, billed to you.</strong>
            ) : (
              'Simulated and free.'
            )}
          </>
        )}
      </p>
      <button
        type="button"
        className="primary pixel"
        disabled={!!lacking || start.isPending}
        onClick={() => start.mutate()}
      >
        {start.isPending ? 'Starting' : 'Start'}
      </button>
    </section>
  );
}
