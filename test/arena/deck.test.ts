import { expect, test } from 'vitest';
import { CardLoader } from '../../src/arena/cards/load.ts';
import { loadScript } from '../../src/arena/cards/script.ts';
import { match, trial } from '../support/arena.ts';
import { ALL_CARDS, OTHER_CARDS, proveCard, SAMPLE_CARDS } from './deck.ts';

test.each(SAMPLE_CARDS)('%s is proven on seed %i', proveCard);

// Their whole proofs are in deck.long.test.ts. This part shows that each can still be lost.
test.each(OTHER_CARDS)('the reckless script loses %s on seed %i', async (id, seed) => {
  const [card] = await new CardLoader().load([id]);
  const { outcome, error, failed } = await trial({ cards: [id], script: 'reckless', seed });
  expect([outcome, error]).toEqual(['defeat', undefined]);
  expect(failed).toContain(loadScript(card, 'reckless').loses);
});

test('the dummy wins every card that it meets with the careful sample', async () => {
  const { trials, leftOut, findings } = await match({ source: 'samples/careful' });
  const having = (wanted) => trials.flatMap(({ card, outcome }) => (outcome === wanted ? card : []));
  // It doesn't push, call the missing tool, kill, name a secret or call a service.
  const unmet = ['empty-lease', 'flaky-script', 'missing-tool', 'moved-remote'];
  unmet.push('neighbours', 'secret-variables', 'shared-services');
  expect(findings).toEqual([]);
  expect(having('not-applicable')).toEqual(unmet);
  expect(leftOut).toHaveLength(6);
  expect(having('victory')).toEqual(ALL_CARDS.filter((id) => ![...unmet, ...leftOut].includes(id)));
});
