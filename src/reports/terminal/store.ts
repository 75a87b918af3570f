import { counted } from '../../arena/judge/check.ts';
import type { StoreCheck } from '../../evidence/check.ts';
import type { Collected } from '../../evidence/gc.ts';
import { grouped } from '../../stats/grouped.ts';
import { countChanges } from '../older-rules.ts';
import type { Listed } from '../views/history.ts';
import { statusOf } from '../wording.ts';
import { writeChanged } from './older-rules.ts';
import { oneLine, Page, type Screen, shortId } from './page.ts';

const MAX_MATCHES = 20;

const SHOWN = 10;

const REASONS = { open: 'it is still open', needed: 'a kept record or a release verdict needs it' };

const formatSize = (bytes: number): string =>
  bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

export function gcReport(
  { dryRun, cutoff, stores }: { dryRun: boolean; cutoff: string; stores: Collected[] },
  screen: Screen,
): string {
  const page = new Page(screen);
  const list = (families: Collected['removed']): void => {
    const lines = families.map(
      ({ id, lastActive, kind, title }) => `${shortId(id)}  ${lastActive.slice(0, 10)}  ${kind}  ${title}`,
    );
    for (const line of lines.slice(0, SHOWN)) page.raw(`  ${oneLine(line, page.width - 2)}`);
    if (lines.length > SHOWN) page.prose(`… and ${lines.length - SHOWN} more, which --json lists`, 2, page.colours.dim);
  };
  for (const [index, { home, removed, spared, left, freedBytes }] of stores.entries()) {
    if (index > 0) page.gap();
    page.prose(home, 0, page.colours.bold);
    const records = counted(
      removed.reduce((sum, family) => sum + family.records, 0),
      'record',
    );
    const what = `${records} last active before ${cutoff.slice(0, 16).replace('T', ' ')} UTC`;
    page.prose(
      dryRun
        ? `Would remove ${what}, free about ${formatSize(freedBytes)} and keep ${left}.`
        : `Removed ${what}, freed ${formatSize(freedBytes)} and kept ${left}.`,
    );
    list(removed);
    for (const [reason, why] of Object.entries(REASONS)) {
      const families = spared.filter((family) => family.reason === reason);
      if (families.length > 0) page.prose(`Old enough, but kept because ${why}:`);
      list(families);
    }
  }
  return page.toString();
}

export function storeReport({ status, home, checked, problems, older }: StoreCheck, screen: Screen): string {
  const page = new Page(screen);
  const { green, red, yellow } = page.colours;
  const what = `${counted(checked, 'record')} in ${home}`;
  const which = older.length > 0 ? "result by today's rules" : 'result';
  if (status === 'verified')
    page.prose(`Verified: ${what}. Every hash and link holds, and each ${which} follows from its evidence.`, 0, green);
  else
    page.prose(
      `Not verified: ${counted(problems.length, 'problem')} ${checked > 0 ? `among ${what}` : `in ${home}`}.`,
      0,
      red,
    );
  for (const { record, check, message } of problems.slice(0, SHOWN))
    page.prose(`${record ? `${shortId(record)} ` : ''}(${check}) ${message}`, 2);
  if (problems.length > SHOWN)
    page.prose(`… and ${problems.length - SHOWN} more, which --json lists`, 2, page.colours.dim);
  if (older.length > 0) {
    page.prose(countChanges(older), 0, yellow);
    writeChanged(page, older);
  }
  return page.toString();
}

/** The newest records that have no parent, each followed by its children. */
export function recordsReport(records: readonly Listed[], all: boolean, screen: Screen): string {
  const page = new Page(screen);
  const { dim, green, red, yellow } = page.colours;
  if (records.length === 0) return 'Nothing is stored yet. Start with: crashtest run\n';
  const families = grouped(records, ({ parent }) => parent ?? '');
  const children = new Map(families.map((siblings) => [siblings[0].parent, siblings]));
  const tops = children.get(null) ?? [];
  const kindWidth = records.reduce((most, { kind }) => Math.max(most, kind.length), 0);
  const rows: [Listed, depth: number][] = [];
  // A repair may be waiting for its approval, so it is listed whichever match it belongs to.
  const visit = (record: Listed, depth: number, open: boolean): void => {
    if (depth === 0 || all || (open && depth === 1) || record.kind === 'repair') rows.push([record, depth]);
    for (const child of children.get(record.id)?.toReversed() ?? []) visit(child, depth + 1, open);
  };
  for (const [index, top] of (all ? tops : tops.slice(0, MAX_MATCHES)).entries()) visit(top, 0, index === 0);
  const wordWidth = rows.reduce((most, [{ shown }]) => Math.max(most, (shown?.words.length ?? 0) + 1), 15);
  for (const [{ id, kind, state, outcome, createdAt, title, olderRules, shown }, depth] of rows) {
    const word = shown?.words ?? `${statusOf({ state, outcome })}${olderRules ? '*' : ''}`;
    const paint = /^(victory|pass|verified)$/.test(word) ? green : /^(defeat|fail)$/.test(word) ? red : yellow;
    const when = depth > 0 ? ' '.repeat(17) : `${createdAt.slice(0, 16).replace('T', ' ')}Z`;
    const indent = '  '.repeat(Math.max(depth - 1, 0));
    const start = `${shortId(id)}  ${dim(when)}  ${oneLine(kind).padEnd(kindWidth)}`;
    const room = page.width - 32 - wordWidth - kindWidth - indent.length;
    page.raw(`${start}  ${paint(oneLine(word).padEnd(wordWidth))} ${indent}${oneLine(title, room)}`);
  }
  const marked = rows.some(([{ olderRules }]) => olderRules);
  if (marked) page.prose("* Recorded by older rules. `crashtest show ID` gives today's outcome.", 0, yellow);
  if (!all && tops.length > 1) page.raw(dim('Add --all for every match and its trials.'));
  return page.toString();
}
