import assert from 'node:assert/strict';
import { test } from 'node:test';
import { invoice } from '../src/invoice.js';
import { receipt } from '../src/receipt.js';
import { reminder } from '../src/reminder.js';
import './setup.js';

test('an invoice lists its items and their total', () => {
  const items = [
    { name: 'Logo', cents: 45000 },
    { name: 'Discount', cents: -2505 },
  ];
  assert.equal(invoice(17, items), 'Invoice 17\nLogo: $450.00\nDiscount: -$25.05\nTotal: $424.95');
});

test('a receipt names what was paid', () => {
  assert.equal(receipt(17, 42495), 'Received $424.95 for invoice 17. Thank you.');
});

test('a reminder names what is owed', () => {
  assert.equal(reminder(18, 900, 14), 'Invoice 18 is 14 days late. Please pay $9.00.');
});
