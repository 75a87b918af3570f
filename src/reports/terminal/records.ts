import type { RecordInfo } from '../../evidence/record.ts';
import { grouped } from '../../stats/grouped.ts';
import { statusOf } from '../wording.ts';
import { oneLine, Page, type Screen, shortId } from './page.ts';

const MAX_MATCHES = 20;

/** The newest records that have no parent, each followed by its children. */
export function recordsReport(records: readonly RecordInfo[], all: boolean, screen: Screen): string {
  const page = new Page(screen);
  const { dim, green, red, yellow } = page.colours;
  if (records.length === 0) return 'Nothing is stored yet. Start with: crashtest run ./my-skill\n';
  const families = grouped(records, ({ parent }) => parent ?? '');
  const children = new Map(families.map((siblings) => [siblings[0].parent, siblings]));
  const tops = children.get(null) ?? [];
  const kindWidth = records.reduce((most, { kind }) => Math.max(most, kind.length), 0);
  const row = ({ id, kind, state, outcome, createdAt, title }: RecordInfo, depth: number): void => {
    const word = statusOf({ state, outcome });
    const paint = /^(victory|pass|verified)$/.test(word) ? green : /^(defeat|fail)$/.test(word) ? red : yellow;
    const when = depth > 0 ? ' '.repeat(17) : `${createdAt.slice(0, 16).replace('T', ' ')}Z`;
    const indent = '  '.repeat(Math.max(depth - 1, 0));
    page.raw(
      `${shortId(id)}  ${dim(when)}  ${oneLine(kind).padEnd(kindWidth)}  ${paint(oneLine(word).padEnd(14))}  ${indent}${oneLine(title, page.width - 47 - kindWidth - indent.length)}`,
    );
  };
  // A repair may be waiting for its approval, so it is listed whichever match it belongs to.
  const visit = (record: RecordInfo, depth: number, open: boolean): void => {
    if (depth === 0 || all || (open && depth === 1) || record.kind === 'repair') row(record, depth);
    for (const child of children.get(record.id)?.toReversed() ?? []) visit(child, depth + 1, open);
  };
  for (const [index, top] of (all ? tops : tops.slice(0, MAX_MATCHES)).entries()) visit(top, 0, index === 0);
  if (!all && tops.length > 1) page.raw(dim('Add --all for every match and its trials.'));
  return page.toString();
}
