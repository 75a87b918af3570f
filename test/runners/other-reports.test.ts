import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOtherReports } from '../../src/runners/other-reports.ts';
import { parseTap } from '../../src/runners/tap.ts';
import { folderWith } from '../support/files.ts';
import { listResults } from './support.ts';

const NESTED = `> a banner
TAP version 14
# Subtest: sums
    ok 1 - adds
    not ok 2 - halves
      ---
      message: too big
      ...
    1..2
not ok 1 - sums
ok 2 - later # SKIP slow
not ok 3 - planned # TODO
1..3
`;

test.each([NESTED, `\uFEFF${NESTED.replaceAll('\n', '\r\n')}`])('TAP: subtests, skips and messages', (text) => {
  const tests = parseTap(text, 't', false);
  expect(listResults(tests)).toEqual([
    'passed t: sums > adds',
    'failed t: sums > halves',
    'skipped t: later',
    'skipped t: planned',
  ]);
  expect(tests[1]).toMatchObject({ message: 'too big', assertion: true });
});

test('TAP: streams that follow each other keep every result', () => {
  const stream = fc.record({ results: fc.array(fc.boolean(), { minLength: 1, maxLength: 4 }) });
  const keepsAll = fc.property(fc.array(stream, { minLength: 1 }), fc.boolean(), (streams, planFirst) => {
    const lines = streams.flatMap(({ results }) => {
      const points = results.map((ok, n) => `${ok ? 'ok' : 'not ok'} ${n + 1} - a`);
      return planFirst ? [`1..${results.length}`, ...points] : [...points, `1..${results.length}`];
    });
    const tests = parseTap(lines.join('\n'), '', true);
    expect(tests.map(({ status }) => status === 'passed')).toEqual(streams.flatMap(({ results }) => results));
  });
  fc.assert(keepsAll, { seed: 1, numRuns: 50 });
});

test('TAP: a run that stops early is marked, and other output is no report', () => {
  expect(listResults(parseTap('1..2\nok 1 - a\n', '', false))).toEqual(['passed : a', 'failed .: (whole file)']);
  expect(parseTap('1..2\nok 1\nBail out! no database\n', '', true).at(-1)).toMatchObject({ status: 'failed' });
  expect(parseTap('ok  \texample.com/sums\t0.1s\n', '', true)).toBeNull();
  expect(parseTap('1..9\nok 1\n[99 bytes left out]\nok 9\n', '', true)).toBeNull();
});

test('JUnit XML counts only if this run wrote it', async () => {
  const report = (name) => `\uFEFF<testsuite file="spec/a.rb"><testcase name="${name}"/></testsuite>`;
  const root = folderWith({
    'spec/a.rb': '',
    'out/new.xml': report('new'),
    'old.xml': report('old'),
    'pom.xml': '<p/>',
  });
  utimesSync(join(root, 'old.xml'), 1, 1);
  const ran = { output: '', exitCode: 0 };
  expect(listResults(await readOtherReports(root, '/project', 5000, ran))).toEqual(['passed spec/a.rb: new']);
  expect(await readOtherReports(root, '/project', Number.MAX_VALUE, ran)).toBeNull();
});
