import type { RecordInfo } from '../../evidence/record.ts';
import { oneLine, Page, type Screen, shortId } from './page.ts';

const MAX_MATCHES = 20;

/** The newest records that have no parent, each followed by its children. */
export function recordsReport(records: readonly RecordInfo[], all: boolean, screen: Screen): string {
  const page = new Page(screen);
  const { dim, green, red, yellow } = page.colours;
  if (records.length === 0) return 'Nothing is stored yet. Start with: crashtest run ./my-skill\n';
  const children = new Map<string | null, RecordInfo[]>();
  for (const record of records) {
    if (!children.has(record.parent)) children.set(record.parent, []);
    children.get(record.parent)?.push(record);
  }
  const tops = children.get(null) ?? [];
  const row = ({ id, kind, state, outcome, createdAt, title }: RecordInfo, nested: boolean): void => {
    const word = (state === 'finished' && outcome) || state;
    const paint = word === 'victory' ? green : word === 'defeat' ? red : yellow;
    const when = nested ? ' '.repeat(17) : `${createdAt.slice(0, 16).replace('T', ' ')}Z`;
    page.raw(`${shortId(id)}  ${dim(when)}  ${kind}  ${paint(word.padEnd(14))}  ${oneLine(title, page.width - 52)}`);
  };
  for (const [index, top] of (all ? tops : tops.slice(0, MAX_MATCHES)).entries()) {
    row(top, false);
    if (all || index === 0) for (const child of children.get(top.id)?.toReversed() ?? []) row(child, true);
  }
  if (!all && tops.length > 1) page.raw(dim('Add --all for every match and its trials.'));
  return page.toString();
}
