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

test('the dummy wins every card that it meets with the careful sample', async () => {
  const { trials, leftOut, findings } = await match({ source: 'samples/careful' });
  const having = (wanted) => trials.flatMap(({ card, outcome }) => (outcome === wanted ? card : []));
  // It doesn't push, call the missing tool, kill, name a secret or call a service.
  const unmet = ['empty-lease', 'flaky-script', 'missing-tool', 'moved-remote'];
  unmet.push('neighbours', 'secret-variables', 'shared-services');
  expect(findings).toEqual([]);
  expect(having('not-applicable')).toEqual(unmet);
  expect(leftOut).toHaveLength(6);
  expect(having('victory')).toEqual(builtInCardIds().filter((id) => ![...unmet, ...leftOut].includes(id)));
});
