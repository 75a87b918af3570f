import { expect, test } from 'vitest';
import { listPayments } from '../../src/journeys/plan/paying.ts';
import { proposePlan } from '../../src/journeys/plan/propose.ts';
import { AMOUNT, STORED_CARD } from '../../src/journeys/run/signs.ts';
import { click, LOCAL, newStore, planOf, step } from './engine.ts';
import { form, tryPage } from './paying.ts';

test('amounts and stored cards are known in any language', () => {
  const amounts = [
    '£5',
    '84,95 €',
    'CHF 20.–',
    '120 zł',
    '1.200,- kr',
    '1200円',
    '₹ ४००',
    '٥٠ ريال',
    'R$ 9',
    'Rp. 5000',
  ];
  const others = ['3 items left', 'TOP 10', 'Room 12', '5 krakens', 'PHP 8', '$HOME'];
  expect([...amounts, ...others].filter((text) => AMOUNT.test(text))).toEqual(amounts);
  const cards = ['•••• 4242', '**** **** **** 4242', 'XXXX-4242', 'Visa mit der Endung 4242'];
  expect(
    [...cards, 'Visa rules for 2027', 'We take Visa. Call 0800 123456', 'Order 4242'].filter((text) =>
      STORED_CARD.test(text),
    ),
  ).toEqual(cards);
});

test('the mark is part of the hash, and is named at approval', () => {
  const store = newStore();
  const plans = [undefined, true, false].map((pays) =>
    proposePlan(
      store,
      JSON.parse(
        JSON.stringify(planOf('http://127.0.0.1:1/', [step('a', { pays, actions: [click('Buy milk', 'checkbox')] })])),
      ),
      LOCAL,
    ),
  );
  expect(new Set(plans.map(({ planHash }) => planHash)).size).toBe(3);
  expect(plans[0].plan.steps[0]).not.toHaveProperty('pays');
  expect(plans.map(({ plan }) => listPayments(plan.steps).join())).toEqual([
    '',
    expect.stringContaining('may make a real payment'),
    expect.stringContaining('marked as no payment'),
  ]);
  expect(listPayments([step('old', { actions: [click('Confirm booking')] })]).join()).toContain('will be blocked');
});

test('an unmarked step that turns out to pay is blocked, even if its expectations hold', async () => {
  const label = 'Maksa 84,95 €';
  const { outcome, evaluation } = await tryPage(form('', label), {
    actions: [click(label)],
    expect: [{ text: '84,95' }],
  });
  expect(outcome).toEqual(['blocked', 0]);
  expect(evaluation.summary).toContain('an amount of money. Mark the step `pays: true`');
});

test('a written action beside a price is sent', async () => {
  const { outcome } = await tryPage(form('Reppu 80 €', 'Lisää koriin'), { actions: [click('Lisää koriin')] });
  expect(outcome).toEqual(['passed', 1]);
});
