import { constants } from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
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
    const bytes = await readRegularFile(join(folder, name), room).catch(() => undefined);
    if (bytes === 'too-large') return null;
    if (!bytes) continue;
    room -= bytes.length;
    const tests = parseReport(bytes.toString(), rootAsSeen);
    if (tests) reports.push(tests);
  }
  return reports.length > 0 ? reports.flat() : null;
}

/** The tested code could write here, so a link is never followed and a FIFO never waited on. */
async function readRegularFile(path: string, limit: number): Promise<Buffer | 'too-large' | undefined> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) return undefined;
    if (stats.size > limit) return 'too-large';
    const { buffer, bytesRead } = await file.read(Buffer.alloc(stats.size), 0, stats.size, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
