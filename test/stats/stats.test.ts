import fc from 'fast-check';
import { expect, test } from 'vitest';
import { comparePairs, exactMcNemar } from '../../src/stats/paired.ts';
import { passHatK, wilson } from '../../src/stats/rates.ts';

const counts = fc.integer({ min: 1, max: 2000 }).chain((n) => fc.tuple(fc.integer({ min: 0, max: n }), fc.constant(n)));
const pairs = (better, worse, same = 0) => [
  ...Array(better).fill([true, false]),
  ...Array(worse).fill([false, true]),
  ...Array(same).fill([true, true]),
];

// Newcombe (1998), "Two-sided confidence intervals for the single proportion", table I, method 3.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])('the Wilson interval of %i in %i is the published one', (wins, trials, low, high) => {
  expect(wilson(wins, trials)).toEqual({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

// Fagerland, Lydersen and Laake (2013), "The McNemar test for binary matched-pairs data": the exact conditional test.
test.each([
  [1, 7, 0.0703],
  [6, 16, 0.0525],
])("McNemar's exact test of %i against %i is the published one", (better, worse, p) => {
  expect(exactMcNemar(better, worse)).toBeCloseTo(p, 4);
});

// Yao et al. (2024), τ-bench, define it as the share of all sets of k trials in which every trial won.
test('pass^k is that share, counted out', () => {
  const ones = (bits) => bits.toString(2).replaceAll('0', '').length;
  const sets = Array.from({ length: 2 ** 8 }, (_, bits) => bits);
  for (let wins = 0; wins <= 8; wins++) {
    for (let k = 1; k <= 8; k++) {
      const ofSize = sets.filter((bits) => ones(bits) === k);
      expect(passHatK(wins, 8, k)).toBeCloseTo(ofSize.filter((bits) => bits < 2 ** wins).length / ofSize.length, 12);
    }
  }
});

test('an interval holds its rate and mirrors the interval of the losses', () => {
  const holds = ([wins, trials]) => {
    const { low, high } = wilson(wins, trials);
    expect([0, low, wins / trials, high, 1]).toEqual([0, low, wins / trials, high, 1].sort((a, b) => a - b));
    expect(low).toBeCloseTo(1 - wilson(trials - wins, trials).high, 12);
  };
  fc.assert(fc.property(counts, holds), { seed: 1 });
});

test('the exact test is symmetric, and survives counts whose 2^-n underflows', () => {
  const symmetric = ([better, all]) => exactMcNemar(better, all - better) === exactMcNemar(all - better, better);
  fc.assert(fc.property(counts, symmetric), { seed: 1 });
  expect(exactMcNemar(1000, 1000)).toBe(1);
  expect(exactMcNemar(0, 0)).toBe(1);
});

test.each([
  ['a sweep of five', pairs(5, 0), { significant: false, needed: 6, difference: 1 }],
  ['a sweep of six', pairs(0, 6), { significant: true, needed: null, difference: -1 }],
  ['two of five', pairs(2, 0, 3), { significant: false, needed: 15 }],
  ['no difference in three', pairs(0, 0, 3), { needed: 6, p: 1 }],
  ['no difference in twenty', pairs(2, 2, 16), { significant: false, needed: null }],
  ['no pairs', [], { difference: 0, needed: 6 }],
])('%s', (_, outcomes, expected) => {
  expect(comparePairs(outcomes)).toMatchObject(expected);
});
