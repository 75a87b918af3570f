import type { Verification } from '../../evidence/bundle/verification.ts';
import { describeOutcomes, listChanged } from '../older-rules.ts';
import { oneLine, Page, type Screen, shortId } from './page.ts';

const MAX_LINES = 12;

type Judged = Pick<Verification['records'][number], 'id' | 'kind' | 'title' | 'outcome' | 'recorded'>;

/** Puts a report of stored verdicts between a warning and what today's rules give. With no notes, it is left alone. */
export function addOlderRules(report: string, [first, ...notes]: readonly string[], screen: Screen): string {
  if (first === undefined) return report;
  const [above, below] = [new Page(screen), new Page(screen)];
  const { bold, yellow } = below.colours;
  above.prose(first, 0, yellow);
  below.gap();
  below.raw(yellow(bold('! OLDER RULES')));
  below.prose(first, 2);
  for (const note of notes) below.prose(note, 2);
  return `${above}${report}${below}`;
}

/** Both outcomes of each record whose outcome is another today. Defeats come first, so that none is cut off. */
export function writeChanged(page: Page, records: readonly Judged[]): void {
  const isLost = ({ outcome }: Judged): number => Number(outcome === 'defeat');
  const changed = listChanged(records).sort((a, b) => isLost(b) - isLost(a));
  for (const record of changed.slice(0, MAX_LINES)) {
    const text = `${record.kind} ${shortId(record.id)}: ${describeOutcomes(record)}. ${oneLine(record.title, 80)}`;
    page.item(isLost(record) ? 'fail' : 'warn', text);
  }
  if (changed.length > MAX_LINES)
    page.prose(`… and ${changed.length - MAX_LINES} more, which --json lists`, 4, page.colours.dim);
}
