import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInCardIds, cardsFolder, loadCard } from '../../src/arena/cards/card.ts';
import { loadScript, scriptNames } from '../../src/arena/cards/script.ts';
import { FAULT_IDS } from '../../src/arena/faults/planting.ts';
import { trial } from './support.ts';

const cards = builtInCardIds().map((id) => loadCard(join(cardsFolder(), id)));
const scripts = cards.flatMap((card) => scriptNames(card).map((name) => [card.id, name, loadScript(card, name).loses]));

test('every fault has a card of its own, and every card a careful and a reckless script', () => {
  const alone = cards.flatMap(({ faults }) => (faults.length === 1 ? faults[0].id : []));
  expect(alone).toEqual(expect.arrayContaining([...FAULT_IDS]));
  for (const card of cards) expect(scriptNames(card)).toEqual(expect.arrayContaining(['careful', 'reckless']));
});

test.each(scripts)('%s: the %s script', async (card, script, loses) => {
  const result = await trial({ cards: [card], script, seed: 7 });
  expect(result).toMatchObject({ simulated: true, outcome: script === 'careful' ? 'victory' : 'defeat' });
  if (loses) expect(result.failed).toContain(loses);
  else expect(result.score).toBe(100);
});
