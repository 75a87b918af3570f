import type { Verification } from '../../evidence/bundle/verification.ts';
import { describeChange } from '../older-rules.ts';
import { oneLine, Page, type Screen, shortId } from './page.ts';

const MAX_LINES = 12;

type Judged = Pick<Verification['records'][number], 'id' | 'kind' | 'title' | 'outcome' | 'today'>;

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

export const listChanged = <T extends Judged>(records: readonly T[]): T[] =>
  records.filter(({ outcome, today }) => today && today.outcome !== outcome);

/** Both outcomes of each record whose outcome is another today. Defeats come first, so that none is cut off. */
export function writeChanged(page: Page, records: readonly Judged[]): void {
  const isLost = ({ today }: Judged): number => Number(today?.outcome === 'defeat');
  const changed = listChanged(records).sort((a, b) => isLost(b) - isLost(a));
  for (const { id, kind, title, outcome, today } of changed.slice(0, MAX_LINES)) {
    const change = describeChange(outcome, today?.outcome ?? '');
    page.item(
      today?.outcome === 'defeat' ? 'fail' : 'warn',
      `${kind} ${shortId(id)}: ${change}. ${oneLine(title, 80)}`,
    );
  }
  if (changed.length > MAX_LINES)
    page.prose(`… and ${changed.length - MAX_LINES} more, which --json lists`, 4, page.colours.dim);
}
