import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoundedOutput, lineSplitter } from '../../src/system/output.ts';

test('bounded output keeps both ends, however the stream was cut up', () => {
  const property = fc.property(fc.array(fc.string()), fc.integer({ min: 1, max: 20 }), (chunks, half) => {
    const output = new BoundedOutput(half * 2);
    for (const chunk of chunks) output.push(Buffer.from(chunk));
    const all = chunks.join('');
    const dropped = all.length - half * 2;
    const expected = dropped > 0 ? `${all.slice(0, half)}\n[${dropped} bytes left out]\n${all.slice(-half)}` : all;
    expect(output.bytes().toString()).toBe(expected);
  });
  fc.assert(property, { seed: 1 });
});

test('lines come out whole, even when a chunk ends inside a character', () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\r', '\u2028') });
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
    const seen = [];
    const push = lineSplitter((text) => seen.push(text));
    const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
    for (let at = 0; at < bytes.length; at += size) push(bytes.subarray(at, at + size));
    expect(seen).toEqual(lines);
  });
  fc.assert(property, { seed: 1 });
});

test('an enormous line is dropped, and the next one is read', () => {
  const lengths = [];
  const push = lineSplitter((text) => lengths.push(text.length));
  for (let megabytes = 0; megabytes < 33; megabytes++) push(Buffer.alloc(1024 * 1024, 'x'));
  push(Buffer.from('x\nnext\n'));
  expect(lengths).toEqual([4]);
});
