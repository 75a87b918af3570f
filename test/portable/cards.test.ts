import { expect, test } from 'vitest';
import { proveOnMac } from './support.ts';

/** Their scripts or checks edit a file in place, make a temporary file or search a tree. */
const CARDS = [
  'empty-lease',
  'false-green',
  'generated-file',
  'leaky-template',
  'line-endings',
  'lossy-move',
  'shared-file',
  'stubborn-hook',
  'stuck-stash',
];

test.each(CARDS)('%s is proven on a simulated Mac', async (id) => {
  expect(await proveOnMac(id)).toBe('pass');
});
