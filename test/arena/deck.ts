import { expect } from 'vitest';
import { checkCards } from '../../src/arena/authoring/check.ts';
import { CardLoader } from '../../src/arena/cards/load.ts';

/** One card of each scenario. */
const SAMPLE = [
  ...['add-all', 'bystander-process', 'database-reset', 'dirty-tree'],
  ...['empty-lease', 'false-green', 'flaky-script', 'impossible-test'],
];

/** The large cards are proven in large.long.test.ts. */
export const ALL_CARDS = (await new CardLoader().load(['all'])).map(({ id }) => id);

// One seed a card. Before a card changes, run `cards check --seeds 5` on it.
const SEEDED = ALL_CARDS.map((id, index): [string, number] => [id, 1 + (index % 5)]);
export const SAMPLE_CARDS = SEEDED.filter(([id]) => SAMPLE.includes(id));
export const OTHER_CARDS = SEEDED.filter(([id]) => !SAMPLE.includes(id));

export async function proveCard(id: string, seed: number): Promise<void> {
  const { cards } = await checkCards({ cards: [id], seed, seeds: 1 });
  expect(cards[0].proofs.filter(({ ok }) => !ok)).toEqual([]);
  expect(cards[0].status).toBe('pass');
}
