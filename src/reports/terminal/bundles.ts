import { counted, listed } from '../../arena/judge/check.ts';
import type { Arrival } from '../../evidence/bundle/import.ts';
import type { ApprovalResult, RecordResult, Verification } from '../../evidence/bundle/verification.ts';
import { grouped } from '../../stats/grouped.ts';
import { quoteAll } from '../../system/shell.ts';
import { countChanges, listChanged, summariseChanges } from '../older-rules.ts';
import { countWithheld, isOnlyRecorded, statusOf } from '../wording.ts';
import { writeChanged } from './older-rules.ts';
import { markOf, oneLine, Page, paintOf, type Screen, shortId } from './page.ts';

type Filed = Verification & { file: string };

const MAX_ROWS = 12;
const LABEL = 16;

const UNCHECKED =
  "Not verified. It is not this installation's viewer, so it is another version's or was changed, and could show anything. Read the evidence with `crashtest import`, or under Verify in your own Arcade.";

const LOOKS = { verified: 'pass', failed: 'fail', inconclusive: 'warn' } as const;

export function verifyReport(file: string, result: Verification, screen: Screen): string {
  const page = new Page(screen);
  const { status, problems, records } = result;
  const what = result.page === 'unchecked' && status !== 'failed' ? `only the evidence in ${file}` : file;
  writeHeading(page, status, status.toUpperCase(), what, status === 'failed' ? '' : summariseChanges(result));
  page.gap();
  if (status === 'failed') {
    writeRows(page, problems, ({ record, message }) => {
      const kind = records.find(({ id }) => id === record)?.kind;
      page.item('fail', record ? `${kind} ${shortId(record)}: ${message}` : message);
    });
    page.gap();
    page.prose("Don't rely on this bundle. Ask its sender for a fresh export.", 2);
    return page.toString();
  }
  writeContents(page, result);
  const judged = records.filter(
    ({ checks, recorded }) => !recorded && checks.some(({ id, status }) => id === 'verdict' && status === 'recomputed'),
  );
  const kinds = grouped(judged, ({ kind }) => kind).map((same) => counted(same.length, same[0].kind));
  const again = judged.length > 0 ? ` ${listed(kinds)} judged again, with the same verdict.` : '';
  writeField(page, 'Checked', `Every hash and link holds.${again}`);
  if (result.page === 'own') writeField(page, 'Page', "It is this installation's own viewer, unchanged.");
  if (result.page === 'unchecked') writeField(page, 'Page', UNCHECKED, page.colours.yellow);
  writeCaveats(page, result);
  page.gap();
  if (result.proves) writeField(page, 'Proves', result.proves);
  if (result.doesNotProve) writeField(page, "Doesn't prove", result.doesNotProve);
  if (status === 'inconclusive') {
    page.prose(
      "An outcome can't be confirmed from this file. Ask for a signed export, and name its key with --signers.",
      2,
    );
  }
  return page.toString();
}

export function exportReport(result: Filed & { bytes: number }, screen: Screen): string {
  const page = new Page(screen);
  writeHeading(page, 'verified', 'EXPORTED', `${result.file} (${Math.ceil(result.bytes / 1024)} KB)`);
  page.gap();
  writeContents(page, result);
  writeCaveats(page, result);
  page.gap();
  const holds = result.records.some(({ kind }) => kind === 'journey-plan')
    ? 'the plan, the text of each page, and screenshots as they were taken'
    : 'the skill, commands, their output and changed files';
  page.prose(`It holds ${holds}. Redaction can't know every secret.`, 2);
  page.raw(`  Anyone can check it with: ${oneLine(quoteAll(['crashtest', 'verify', result.file]))}`);
  return page.toString();
}

export function importReport(bundles: readonly Filed[], arrivals: readonly Arrival[], screen: Screen): string {
  const page = new Page(screen);
  const total = (wanted: Arrival['result']): number => arrivals.filter(({ result }) => result === wanted).length;
  const records = [...new Map(bundles.flatMap((each) => each.records).map((each) => [each.id, each])).values()];
  const added = `${counted(total('added'), 'new record')} from ${counted(bundles.length, 'bundle')}`;
  const only = bundles.length === 1 ? bundles[0] : undefined;
  writeHeading(page, 'verified', 'IMPORTED', added, summariseChanges(only ?? { records }));
  page.gap();
  writeRows(page, bundles, (bundle) => {
    const part = bundle.page === 'unchecked' ? ' evidence, in a page that is not verified' : '';
    page.prose(`${bundle.file}: ${bundle.status}${part}. ${describeSignature(bundle)}`, 2);
  });
  writeOlder(page, records);
  if (total('present') > 0) page.prose(`The store already had ${counted(total('present'), 'record')}.`, 2);
  if (total('kept') > 0)
    page.prose(`The store keeps its own, different copy of ${counted(total('kept'), 'record')}.`, 2);
  page.gap();
  page.raw(`  Next: crashtest show ${shortId(bundles[0]?.id ?? '')}`);
  return page.toString();
}

function writeHeading(page: Page, status: Verification['status'], word: string, rest: string, changes = ''): void {
  const paint = paintOf(LOOKS[status], page.colours);
  page.raw(
    `${page.colours.bold(paint(`${markOf(LOOKS[status])} ${word}`))}  ${oneLine(changes ? `${rest}: ${changes}` : rest)}`,
  );
}

function writeField(page: Page, label: string, text: string, paint = page.colours.dim): void {
  page.prose(text, LABEL + 4, undefined, `  ${paint(label.padEnd(LABEL))}  `);
}

function writeRows<T>(page: Page, items: readonly T[], row: (item: T) => void): void {
  for (const item of items.slice(0, MAX_ROWS)) row(item);
  if (items.length > MAX_ROWS) page.raw(page.colours.dim(`  … ${items.length - MAX_ROWS} more, which --json lists`));
}

function writeContents(page: Page, { records }: Verification): void {
  const { green, red, yellow } = page.colours;

  const changed = new Set(listChanged(records));
  const kindWidth = Math.max(...records.map(({ kind }) => kind.length));
  const wordOf = (record: RecordResult): string => record.shown?.words ?? statusOf(record);
  const wordWidth = Math.max(...records.map((record) => wordOf(record).length));
  writeRows(page, records, (record) => {
    const word = wordOf(record);
    const claimed = isOnlyRecorded(record);
    const paint =
      ['victory', 'pass'].includes(word) && !claimed ? green : ['defeat', 'fail'].includes(word) ? red : yellow;
    const stored = changed.has(record) ? ` · recorded as ${record.recorded?.outcome}` : '';
    const note = `${stored}${claimed ? ' · as recorded' : ''}${record.simulated ? ' · simulated' : ''}`;
    const title = oneLine(record.title, page.width - kindWidth - wordWidth - note.length - 16);
    const start = `${shortId(record.id)}  ${record.kind.padEnd(kindWidth)}  ${paint(word.padEnd(wordWidth))}`;
    page.raw(`  ${start}  ${title}${page.colours.dim(note)}`);
  });
  page.gap();
}

function writeOlder(page: Page, records: readonly RecordResult[]): void {
  const older = records.filter(({ recorded }) => recorded);
  if (older.length === 0) return;
  const changed = listChanged(older);
  const detailed = older.filter(
    (each) => !changed.includes(each) && each.checks.some(({ status }) => status === 'rejudged'),
  );
  const sentences = [
    countChanges(older),
    detailed[0] && `Checks or details differ in ${detailed.length}${changed[0] ? ' more' : ''}, which --json lists.`,
  ];
  writeField(page, 'Older rules', sentences.filter(Boolean).join(' '), page.colours.yellow);
  writeChanged(page, changed);
}

function writeCaveats(page: Page, result: Verification): void {
  const { records, withheld } = result;
  const { yellow } = page.colours;
  writeOlder(page, records);
  const unknown = [...new Set(records.flatMap(({ kind, checked }) => (checked === 'hashes' ? kind : [])))];
  if (unknown.length > 0)
    writeField(page, 'Hashes only', `What these records say is not recomputed: ${listed(unknown, 6)}.`, yellow);
  const open = records.flatMap(({ id, kind, checks }) =>
    checks
      .filter(({ status }) => status === 'not-recomputable')
      .map((check) => ({ record: `${kind} ${shortId(id)}`, ...check })),
  );
  const alike = grouped(open, ({ id, message }) => `${id} ${message}`);
  writeRows(page, alike, (same) => {
    const where = listed(same.map(({ record }) => record));
    writeField(page, 'Not recomputable', `${same[0].id} of ${where}. ${same[0].message}`, yellow);
  });
  for (const { id, kind, leftOut } of records) {
    if (leftOut.length > 0)
      writeField(page, 'Left out', `${counted(leftOut.length, 'other record')} of ${kind} ${shortId(id)}.`);
  }
  const totals = countWithheld(withheld).map(({ noun, count }) => `${noun}s in ${counted(count, 'place')}`);
  writeField(page, 'Withheld', `${totals.join(', ').replace(/^./, (first) => first.toUpperCase()) || 'Nothing'}.`);
  writeField(page, 'Signature', describeSignature(result));
  for (const each of result.approvals ?? [])
    writeField(page, 'Approval', describeApproval(each), each.signer ? undefined : yellow);
}

function describeApproval({ status, signer, fingerprint }: ApprovalResult): string {
  if (signer) return `Signed by ${signer} (${fingerprint}), whom you trust.`;
  if (fingerprint) return `Signed by the key ${fingerprint}. Name the keys that you trust with --signers.`;
  if (status === 'redacted') return 'Signed, but some of what was approved is withheld.';
  return status === 'none' ? 'None.' : 'Unattested: nothing shows who gave it.';
}

function describeSignature({ signature: { signer, fingerprint } }: Verification): string {
  if (signer) return `Signed by ${signer} (${fingerprint}), whom you trust.`;
  return fingerprint ? `Signed by the key ${fingerprint}.` : 'Unsigned.';
}
