import fc from 'fast-check';
import { expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { CrashtestError } from '../../src/system/errors.ts';

/** FUZZ_RUNS and FUZZ_SEED make a longer or a different search. */
const RUNS = Number(process.env.FUZZ_RUNS ?? 100);
const SEED = Number(process.env.FUZZ_SEED ?? 11);

// biome-ignore format: one list
const PIECES = [
  '\0', '\r', '\n', '\t', '\ufeff', '\u2028', '\ud800', '"', "'", '\\', '{', '}', '[', ']', ':', ': ', ',', '#', '- ', '%',
  '*a', '&a ', '!!', '|', '<', '>', '{{', '}}', '$(', '`', '```', '---\n', '..', '/', '@@', '-1', '1e999', '__proto__',
];
// biome-ignore format: one list
const VALUES = [
  undefined, null, true, 0, -1, 1.5, 2 ** 53, '', ' ', 'constructor', '__proto__', '../x', '/x', '(', '{{x}}', 'a\0b',
  'x'.repeat(5000), [], [null], [[]], ['x'], {}, { toString: 1 }, JSON.parse('{"__proto__": {"a": 1}}'),
];

const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat()), fc.noBias(fc.nat())), {
  minLength: 1,
  maxLength: 3,
});

function editBytes(bytes, [kind, place, choice]) {
  const at = place % (bytes.length + 1);
  const end = at + (choice % 40);
  const splice = (from, piece) => Buffer.concat([bytes.subarray(0, at), Buffer.from(piece), bytes.subarray(from)]);
  return [
    () => splice(at, PIECES[choice % PIECES.length]),
    () => splice(at + 1, [choice % 256]),
    () => splice(end, ''),
    () => splice(at, bytes.subarray(at, end)),
    () => (choice % 4 === 0 ? bytes.subarray(0, at) : splice(at + 1, PIECES[choice % PIECES.length])),
  ][kind % 5]();
}

function placesIn(parent) {
  if (typeof parent !== 'object' || parent === null) return [];
  return Object.keys(parent).flatMap((key) => [[parent, key], ...placesIn(parent[key])]);
}

/** `value` with some of its parts replaced, by odd values or by its other parts. */
export const damagedValue = (value) =>
  edits.map((list) => {
    const copy = structuredClone(value);
    for (const [kind, place, choice] of list) {
      const places = placesIn(copy);
      const [[parent, key], [other, otherKey]] = [places[place % places.length], places[choice % places.length]];
      parent[key] = structuredClone(kind % 5 === 0 ? other[otherKey] : VALUES[choice % VALUES.length]);
    }
    return copy;
  });

export const damagedBytes = (sample) => edits.map((list) => list.reduce(editBytes, Buffer.from(sample)));
export const damagedText = (sample) => damagedBytes(sample).map(String);

/** Damage to the bytes mostly ends in the library's parser. Damage to the values reaches ours. */
const both = (read, write) => (sample) =>
  fc.oneof(
    damagedBytes(sample),
    damagedValue(read(sample)).map((value) => Buffer.from(write(value))),
  );
export const damagedYaml = both(parse, (value) => stringify(value));
export const damagedJson = both(JSON.parse, JSON.stringify);
export const damagedRows = (rows) =>
  both(
    () => rows,
    (list) => list.map((row) => `${JSON.stringify(row)}\n`).join(''),
  )(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));

/** What JavaScript says about a bug. A refusal that quotes one has only hidden it. */
const BUG = /Cannot (read|convert|destructure)|is not (a function|iterable)|call stack/;

/** `read` takes the whole sample. It takes each damaged one, or refuses it with a cause. */
export async function survives(sample, damaged, read) {
  await read(sample);
  const property = fc.asyncProperty(damaged, async (input) => {
    try {
      await read(input);
    } catch (error) {
      if (!(error instanceof CrashtestError)) throw error;
      expect(error.message).not.toMatch(BUG);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
}
