export const MAX_MESSAGE_CHARS = 2000;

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
   * file. It can have the status `passed`, as after `process.exit(0)`, which proves nothing.
   */
  wholeFile?: true;
  /** The first lines of the failure. */
  message?: string;
  /** For failures: an assertion failed, as opposed to a crash. */
  assertion?: boolean;
}
