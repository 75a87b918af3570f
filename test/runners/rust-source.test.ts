import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blankRust, extractRustTests, swapRustTests } from '../../src/runners/rust-source.ts';
import { CARGO } from './projects.ts';

const ORIGINAL = CARGO['src/lib.rs'];
const FIXED = ORIGINAL.replace('a - b', 'a + b');

test('a fix, or a comment, changes no test', () => {
  expect(extractRustTests(`// A note\n${FIXED}`)).toBe(extractRustTests(ORIGINAL));
});

test.each([
  ['#[test]\n    fn adds', '#[test]\n    #[ignore]\n    fn adds'],
  ['#[test]\n    fn adds', 'fn adds'],
  ['2), 3)', '2), -1)'],
  ['#[cfg(test)]', '#[cfg(any())]'],
  ['#[cfg(test)]', '#[cfg(any())]\n#[cfg(test)]'],
  ['/// ```\n/// assert', '/// ```ignore\n/// assert'],
  [/^(\/\/\/.*\n)+/, ''],
  [/#\[cfg\(test\)\].*/s, '/* $& */'],
])('%s as %s is seen, and is put back without undoing the fix', (from, to) => {
  const changed = FIXED.replace(from, to);
  expect(extractRustTests(changed)).not.toBe(extractRustTests(ORIGINAL));
  const squash = (text) => text.replace(/\/\*.*\*\//s, '').replace(/\s+/g, '');
  expect(squash(swapRustTests(ORIGINAL, changed))).toBe(squash(FIXED));
  expect(extractRustTests(swapRustTests(changed, ORIGINAL))).not.toBe(extractRustTests(ORIGINAL));
  expect(swapRustTests(changed, ORIGINAL)).toContain('a - b');
});

test('tests go back into their own module, whatever brackets the text holds', () => {
  const file = (value, check) => `#![allow(dead_code)]
mod inner {
    const A: [&str; 2] = [r#"}"{"#, "\\"}"];
    fn f<'a>(_: &'a str) -> char { /* } /* { */ */ ${value} }
    #[cfg(all(unix, test))]
    mod tests { #[tokio::test] async fn a() { ${check} } }
}
#[cfg(not(test))]
fn after() { ${value}; }
`;
  const squash = (text) => text.replace(/\s+/g, '');
  expect(squash(swapRustTests(file("'}'", 'old()'), file("'{'", 'new()')))).toBe(squash(file("'{'", 'old()')));
});

test('blanking keeps every position, and a file with no tests is left alone', () => {
  const piece = fc.constantFrom('"', "'", 'r#"', '"#', '/*', '*/', '//', '\n', '{', '}', ';', 'fn a', '\\', '😀');
  const holds = fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
    const source = pieces.join('');
    return blankRust(source).length === source.length && swapRustTests('', source) === source;
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
