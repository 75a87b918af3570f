import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCargoLog } from '../../src/runners/cargo.ts';
import { parseGoLog } from '../../src/runners/go.ts';
import { openProject } from '../../src/runners/project.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { folderWith } from '../support/files.ts';
import { CARGO, CARGO_WORKSPACE, GO, GO_PACKAGES, useSystemToolchains } from './projects.ts';
import { listResults, reportOf } from './support.ts';

/** What each version printed for the project of that name in projects.ts. */
const readRecording = (name) => readFileSync(join(packageRoot(), `test/fixtures/runners/${name}.txt`), 'utf8');
const open = (files) => openProject(folderWith(files), '/project');

describe('Go', () => {
  test.each(['go-1.19', 'go-1.26'])('%s: packages, subtests, skips, a panic and a failed build', (name) => {
    const tests = parseGoLog(readRecording(name), open(GO_PACKAGES));
    expect(listResults(tests).sort()).toEqual([
      'failed broken/broken_test.go: (whole file)',
      'failed panics/a_test.go: TestPanic',
      'failed src/add_test.go: TestAdd',
      'failed src/add_test.go: TestAdd > two_numbers',
      'passed other/other_test.go: TestAdd',
      'passed src/add_test.go: TestZero',
      'skipped panics/a_test.go: TestSkip',
      'skipped panics/b_test.go: (whole file)',
    ]);
    expect(tests.filter((each) => each.assertion).map((each) => each.message)).toEqual(
      Array(2).fill('add_test.go:8: got -1'),
    );
    expect(tests.find(({ file }) => file.startsWith('broken')).message).toContain('undefined: missing');
  });

  test('a run that reached no package has no report', () => {
    expect(parseGoLog('go: go.mod file not found in current directory\n', open({}))).toBeNull();
  });

  test('the real one reports behind make', async () => {
    useSystemToolchains();
    const { lines, output } = await reportOf('make test', folderWith({ ...GO, Makefile: 'test:\n\tgo test ./src\n' }));
    expect(lines).toContain('failed src/add_test.go: TestAdd > two_numbers');
    expect(output).toContain('--- FAIL: TestAdd');
    expect(output).not.toContain('"Action"');
  });
});

describe('Cargo', () => {
  test.each(['cargo-1.65', 'cargo-1.95'])('%s: a workspace, doc tests, ignored tests and an early exit', (name) => {
    const tests = parseCargoLog(readRecording(name), open(CARGO_WORKSPACE));
    expect(listResults(tests).sort()).toEqual([
      'failed a/src/deep.rs: deep > tests > crashes',
      'failed a/src/deep.rs: deep > tests > worded',
      'failed a/src/lib.rs: doc > one',
      'passed .: (whole file)',
      'passed a/src/deep.rs: deep > tests > panics',
      'passed a/src/lib.rs: same',
      'passed b-c/src/lib.rs: doc > two',
      'passed b-c/src/lib.rs: same',
      'skipped a/src/deep.rs: deep > tests > later',
      'skipped a/src/lib.rs: doc > one',
    ]);
    expect(tests.flatMap((each) => (each.assertion ? each.name : []))).toEqual(['deep > tests > worded', 'doc > one']);
  });

  test('a run that built nothing has no report', () => {
    expect(parseCargoLog('error: could not find `Cargo.toml`\n', open({}))).toBeNull();
  });

  test('the real one tells a failed build from a failing test', async () => {
    useSystemToolchains();
    const { tests } = await reportOf('cargo test', folderWith({ ...CARGO, 'src/lib.rs': 'fn a() { b() }\n' }));
    expect(tests).toMatchObject([{ file: '.', wholeFile: true, message: expect.stringContaining('cannot find') }]);
  });
});

test.each([
  ['go-1.19', parseGoLog, GO_PACKAGES],
  ['cargo-1.95', parseCargoLog, CARGO_WORKSPACE],
])('%s: a log that is cut off never turns a failure into a pass', (name, parse, files) => {
  const [log, project] = [readRecording(name), open(files)];
  const listPassed = (text) =>
    (parse(text, project) ?? []).flatMap((each) => (each.status === 'passed' && !each.wholeFile ? each.name : []));
  const passed = listPassed(log);
  const addsNoPass = fc.property(fc.nat(log.length), (end) =>
    listPassed(log.slice(0, end)).every((each) => passed.includes(each)),
  );
  fc.assert(addsNoPass, { seed: 1, numRuns: 200 });
});
