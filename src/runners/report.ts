import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readRegular } from '../system/files.ts';
import { parseReport } from './parse.ts';
import type { TestCase } from './test-case.ts';

/** A report's name is its start time, its process id and this. */
export const REPORT_SUFFIX = '.tests.jsonl';

const MAX_REPORTS = 10_000;
const MAX_TOTAL_BYTES = 64 * 1024 * 1024;

/**
 * Every test reported into a folder that `instrument` prepared, in the order that the runners started. Null when no
 * runner reported, and when the reports are too large, since reading a part would make the other tests look removed.
 * `rootAsSeen` is the repository's real path as the test command saw it.
 */
export async function readReport(folder: string, rootAsSeen: string): Promise<TestCase[] | null> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(REPORT_SUFFIX)).sort();
  if (names.length > MAX_REPORTS) return null;
  const reports: TestCase[][] = [];
  let room = MAX_TOTAL_BYTES;
  for (const name of names) {
    // The tested code could write here, so a link is never followed and a FIFO never waited on.
    const bytes = readRegular(join(folder, name), room + 1);
    if (!bytes) continue;
    room -= bytes.length;
    if (room < 0) return null;
    const tests = parseReport(bytes.toString(), rootAsSeen);
    if (tests) reports.push(tests);
  }
  return reports.length > 0 ? reports.flat() : null;
}
