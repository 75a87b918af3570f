import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HEADER, parseReport, REPORT_SUFFIX, readReport } from '../../src/runners/report.ts';
import { run } from '../../src/system/process.ts';
import { folderWith } from '../support/files.ts';

const PASS = { file: '/repo/a.js', name: 'works', status: 'passed' };
const reportWith = (...tests) => [HEADER, ...tests.map((each) => JSON.stringify(each)), ''].join('\n');

test('keeps the whole lines of a torn report', async () => {
  const folder = folderWith({ [`1${REPORT_SUFFIX}`]: `${reportWith(PASS)}{"file":"/re`, [`2${REPORT_SUFFIX}`]: '\0' });
  expect(await readReport(folder, '/repo')).toEqual([{ ...PASS, file: 'a.js' }]);
});

test('reads only regular files', async () => {
  const folder = folderWith({ elsewhere: reportWith(PASS) });
  symlinkSync('elsewhere', join(folder, `link${REPORT_SUFFIX}`));
  mkdirSync(join(folder, `folder${REPORT_SUFFIX}`));
  const fifo = await run('mkfifo', [`fifo${REPORT_SUFFIX}`], { cwd: folder, env: { PATH: process.env.PATH } });
  expect(fifo.exitCode).toBe(0);
  expect(await readReport(folder, '/repo')).toBeNull();
  expect(await readReport(join(folder, 'gone'), '/repo')).toBeNull();
});

test('gives no report rather than part of an oversized one', async () => {
  const folder = folderWith({ [`1${REPORT_SUFFIX}`]: reportWith(PASS), [`2${REPORT_SUFFIX}`]: reportWith(PASS) });
  truncateSync(join(folder, `2${REPORT_SUFFIX}`), 100 * 1024 * 1024);
  expect(await readReport(folder, '/repo')).toBeNull();
});

test('bounds messages and drops paths outside the repository', () => {
  const failure = { file: '/repository/a.js', name: 'x', status: 'failed', message: 'line\n'.repeat(1000) };
  const [parsed] = parseReport(reportWith(failure), '/repo');
  expect(parsed.file).toBe('');
  expect(parsed.message.split('\n')).toHaveLength(20);
});

test('garbage never throws and never yields a malformed test', () => {
  const field = (...likely) => fc.oneof(fc.constantFrom(...likely), fc.jsonValue());
  const nearMiss = fc.record({
    file: field('/repo/a.js', 'file://host/%', '/repo/../x'),
    name: field('a'),
    status: field('passed', 'failed'),
    message: field(''),
    wholeFile: field(true),
  });
  const line = fc.oneof(fc.string({ unit: 'binary' }), fc.json(), nearMiss.map(JSON.stringify));
  const property = fc.property(fc.array(line), (lines) => {
    for (const parsed of parseReport([HEADER, ...lines].join('\n'), '/repo')) {
      expect(['passed', 'failed', 'skipped']).toContain(parsed.status);
      expect(parsed.name).toBeTypeOf('string');
      expect(parsed.file).not.toMatch(/^(\/|\.\.\/)/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
