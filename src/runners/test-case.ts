export const MAX_MESSAGE_CHARS = 2000;
const MAX_MESSAGE_LINES = 20;

/** The `file` of a `wholeFile` entry whose cause may have kept any test from running, such as a failed build. */
export const WHOLE_SUITE = '.';

/** A todo test counts as skipped. */
export type TestStatus = 'passed' | 'failed' | 'skipped';

export interface TestCase {
  /** Relative to the repository root, or '' if unknown. */
  file: string;
  /** The full title, suites joined by ' > '. It leaves out the file, so a moved test keeps its name. Not unique. */
  name: string;
  status: TestStatus;
  /**
   * Not a real test: the entry for a file that crashed on import, exited early or held no tests. Its name is its
   * file. It can have the status `passed`, as after an early exit with 0, which proves nothing.
   */
  wholeFile?: true;
  /** The first lines of the failure. */
  message?: string;
  /** For failures: an assertion failed, as opposed to a crash. */
  assertion?: boolean;
  /** For a crash, if stacks were asked for: the error's name, and the project's files on its stack, innermost first. */
  thrown?: { name: string; files: string[] };
}

/** The entry for a file, or the whole suite, that did not run to its end. */
export function markUnfinished(file: string, status: TestStatus, message = ''): TestCase {
  const name = file === WHOLE_SUITE ? 'the whole suite' : file;
  return { file, name, status, wholeFile: true, ...(status === 'failed' && describeFailure(message, false)) };
}

export function describeFailure(text: string, assertion: boolean): Pick<TestCase, 'message' | 'assertion'> {
  const message = text.slice(0, MAX_MESSAGE_CHARS).trim().split('\n', MAX_MESSAGE_LINES).join('\n');
  return { ...(message && { message }), assertion };
}

/** Whether a `wholeFile` entry stands for the tests in `file`. */
export const standsFor = (entry: TestCase, file: string): boolean =>
  entry.wholeFile === true && (entry.file === file || entry.file === WHOLE_SUITE);

/** Go can't skip a whole file, so there that status means that a panic elsewhere kept it from running. */
export const isFailedOrStopped = ({ status, wholeFile, file }: TestCase): boolean =>
  status === 'failed' || (status === 'skipped' && wholeFile === true && file.endsWith('.go'));
