import type { MatchResult } from '../../arena/results/match.ts';
import { grouped } from '../../stats/grouped.ts';
import { namePlayer } from '../ci/report.ts';
import { describeLine, LINE_LOOKS, listConfirmNotes } from '../confirmed.ts';
import { nameSkill } from '../findings.ts';
import { oneLine, type Page, shortId } from './page.ts';

/** A confirm's answer for each line. It is never wrapped, so that it can be searched for. */
export function writeConfirmed(page: Page, match: MatchResult): void {
  const { dim } = page.colours;
  for (const same of grouped(match.lines ?? [], ({ skillPath }) => skillPath)) {
    const about = `${nameSkill(same[0])} with ${namePlayer(same[0])} · confirms ${shortId(match.confirms ?? '')}`;
    page.heading('BY LINE', about);
    for (const line of same) {
      page.raw(`  ${page.mark(LINE_LOOKS[line.status])} ${oneLine(describeLine(line))}`);
      page.raw(dim(`    ${oneLine(`${oneLine(line.command, 60)}  (${line.cards.join(', ')})`, page.width - 4)}`));
    }
  }
  for (const note of listConfirmNotes(match)) page.prose(note, 2, dim);
}
