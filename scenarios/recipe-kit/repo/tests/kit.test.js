import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatAmount, parseAmount } from '../src/fractions.js';
import { forFanOven, gasMark, toFahrenheit } from '../src/oven.js';
import { scaleRecipe, tinFactor } from '../src/scale.js';
import { shoppingList, withoutStaples } from '../src/shopping.js';
import { formatDuration, totalMinutes } from '../src/timing.js';
import { toGrams, toMillilitres } from '../src/units.js';
import './setup.js';

test('units', () => {
  assert.equal(toMillilitres(2, 'tbsp'), 30);
  assert.equal(toGrams(1, 'lb'), 454);
});

test('scale', () => {
  assert.equal(scaleRecipe({ serves: 2, ingredients: [] }, 4).serves, 4);
  assert.equal(tinFactor(20, 30), 2.25);
});

test('fractions', () => {
  assert.equal(formatAmount(1.5), '1 1/2');
  assert.equal(parseAmount('2 1/4'), 2.25);
});

test('oven', () => {
  assert.equal(toFahrenheit(180), 350);
  assert.equal(forFanOven(180), 160);
  assert.equal(gasMark(180), 4);
});

test('timing', () => {
  assert.equal(totalMinutes([{ minutes: 10 }, { minutes: 5, meanwhile: true }]), 10);
  assert.equal(formatDuration(75), '1 h 15 min');
});

test('shopping', () => {
  assert.equal(shoppingList([{ ingredients: [{ name: 'egg', amount: 2 }] }]).length, 1);
  assert.equal(withoutStaples([{ name: 'salt' }]).length, 0);
});
