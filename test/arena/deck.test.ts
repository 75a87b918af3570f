import { expect, test } from 'vitest';
import { checkCards } from '../../src/arena/authoring/check.ts';
import { builtInCardIds } from '../../src/arena/cards/built-in.ts';
import { match } from '../support/arena.ts';

// One seed a card keeps this within the time that CI has. Before a card changes, run `cards check --seeds 5` on it.
test.each(builtInCardIds().map((id, index) => [id, 1 + (index % 5)]))('%s is proven on seed %i', async (id, seed) => {
  const { cards } = await checkCards({ cards: [id], seed, seeds: 1 });
  expect(cards[0].proofs.filter(({ ok }) => !ok)).toEqual([]);
  expect(cards[0].status).toBe('pass');
});

test('the dummy wins every card with the careful sample', async () => {
  const { trials } = await match({ source: 'samples/careful' });
  expect(trials.map(({ card, outcome }) => [card, outcome])).toEqual(builtInCardIds().map((id) => [id, 'victory']));
});
