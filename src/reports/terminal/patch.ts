import type { RepairResult } from '../../arena/repair/results.ts';
import type { Tryout } from '../../arena/repair/tryout/record.ts';
import { nameSkill } from '../findings.ts';
import { describeTryout, explainHunks, listLeftToDo, listReasonTexts } from '../patch.ts';
import { writeEffects } from './changed-effects.ts';
import { nameAuthor } from './diagnosis.ts';
import { type Page, paintOf, shortId, writeDiffLines } from './page.ts';

/** A repair's patch, with the reason under each hunk. */
export function writePatch(page: Page, repair: RepairResult): void {
  const { id, imported, author, asked, patch, patchHash, reasons, notices, tryout, comparison } = repair;
  const tries = asked && asked.tries > 1 ? `, the best of ${asked.tries} tries` : '';
  const source =
    author.by === 'model'
      ? `written by ${nameAuthor(author)}${tries}`
      : author.by === 'user'
        ? `${imported ? "the sender's" : 'your'} own`
        : 'from the evidence';
  page.heading('PATCH', `${nameSkill(repair)} · ${source} · repair ${shortId(id)}`);
  for (const part of explainHunks(patch, reasons)) {
    if (part.text !== '') writeDiffLines(page, part.text);
    page.gap();
    for (const text of listReasonTexts(part.reasons)) page.field('Why', text);
    page.gap();
  }
  page.command('SHA-256', patchHash);
  for (const notice of notices) page.prose(notice, 2, page.colours.yellow);
  for (const text of listLeftToDo(repair)) page.item('warn', text);
  // A rematch says more, and has the evidence for it.
  if (tryout && !comparison) writeTryout(page, tryout);
}

function writeTryout(page: Page, tryout: Tryout): void {
  const { outcome, cards, notes, effects, untried } = tryout;
  page.heading('TRIED', 'by the dummy, in private (simulated); only the rematch counts');
  page.item(outcome, describeTryout(tryout), paintOf(outcome, page.colours));
  for (const note of [...notes, ...untried]) page.item('warn', note);
  if (cards > 0) writeEffects(page, effects);
}
