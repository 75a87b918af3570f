import type { Reading } from '../../arena/repair/reading/reading.ts';
import { nameAuthor } from './diagnosis.ts';
import { Page, type Screen, shortId, writeDiff } from './page.ts';

export function writeReading(page: Page, reading: Reading): void {
  const { id, file, author, patch, patchHash, notices, decision } = reading;
  page.heading('READING', `advice from ${nameAuthor(author)} · a patch to ${file} · ${shortId(id)} · ${decision}`);
  writeDiff(page, patch, patchHash, notices);
  if (decision === 'pending') page.command('Next', `crashtest reading approve ${shortId(id)} ${patchHash}`);
}

export function readingReport(reading: Reading, screen: Screen): string {
  const page = new Page(screen);
  writeReading(page, reading);
  return page.toString();
}
