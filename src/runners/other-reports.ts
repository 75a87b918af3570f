import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../system/errors.ts';
import { readRegular, statOf } from '../system/files.ts';
import { openProject } from './project.ts';
import type { TestCase } from './test-case.ts';

const NOT_ENTERED = /^(\.git|node_modules|\.?venv|testdata|(__)?fixtures(__)?)$/;
const MAX_REPORT_BYTES = 64 * 1024 * 1024;

/**
 * The tests of a runner that `instrument` doesn't know: from the JUnit XML and `.tap` files written under `root` since
 * `sinceMs`, or else from TAP in its output. Null if there is neither.
 */
export async function readOtherReports(
  root: string,
  rootAsSeen: string,
  sinceMs: number,
  { output, exitCode }: { output: string; exitCode: number | null },
): Promise<TestCase[] | null> {
  const paths = listWritten(root, sinceMs);
  if (paths.reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0) > MAX_REPORT_BYTES) return null;
  const texts = paths.map((path) => ({ path, text: readRegular(path, MAX_REPORT_BYTES)?.toString() ?? '' }));
  const xml = texts.filter(({ path, text }) => path.endsWith('.xml') && text.includes('<testsuite'));
  if (xml.length > 0) {
    const { parseJunit } = await import('./junit.ts');
    const project = openProject(root, rootAsSeen);
    const reports = xml.map(({ text }) => parseJunit(text, '', project)).filter((tests) => tests !== null);
    if (reports.length > 0) return reports.flat();
  }
  const tap = texts.flatMap(({ path, text }) => (path.endsWith('.tap') ? text : [])).join('\n') || output;
  return /^(not )?ok\b/m.test(tap) ? (await import('./tap.ts')).parseTap(tap, '', exitCode === 0) : null;
}

/** An older report may be of other code. Links are never followed. */
function listWritten(folder: string, sinceMs: number): string[] {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return NOT_ENTERED.test(entry.name) ? [] : listWritten(path, sinceMs);
    return entry.isFile() && /\.(xml|tap)$/.test(entry.name) && (statOf(path)?.mtimeMs ?? 0) >= sinceMs ? path : [];
  });
}
