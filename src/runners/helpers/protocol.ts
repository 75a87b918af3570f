// What the helpers inside a test process and the reader outside it agree on. Each runner process appends to a file
// of its own: `HEADER`, then a `TestCase` of JSON on each line, with an absolute `file`.

/** A report's name is its start time, its process id and this. */
export const REPORT_SUFFIX = '.tests.jsonl';

/** Tells a runner that found no tests from one that never reported. */
export const HEADER = 'test report 1';

export const MAX_MESSAGE_CHARS = 2000;

/** A runner sets this variable for its descendants, so that a runner started by a test stays out of the report. */
export const CLAIMED = 'TEST_REPORT_CLAIMED';
