import type { Advisory } from '../../firewall/record.ts';
import type { Rerun } from '../../firewall/rerun.ts';
import { visible } from '../harmless.ts';
import type { FixView } from '../views/fix.ts';
import {
  ADVISORY_PARTS,
  describeFile,
  describeLock,
  describeStuck,
  listEarlierRejections,
} from '../views/fix-wording.ts';
import { oneLine, Page, type Screen, shortId, writeDiff, writeDiffLines } from './page.ts';

export type FixPart = 'chain' | 'red' | 'test' | 'patch' | 'advisory' | 'refusals' | 'next';

export const WHOLE_FIX: FixPart[] = ['chain', 'red', 'test', 'patch', 'advisory', 'refusals', 'next'];

export function fixReport(fix: FixView, screen: Screen, parts: readonly FixPart[]): string {
  const page = new Page(screen);
  const { bold, dim, green, red, yellow } = page.colours;
  if (parts.includes('chain')) {
    const status = [fix.earlier ? `patch ${fix.earlier.fate}` : fix.stage, describeStuck(fix.chain)]
      .filter(Boolean)
      .join(', ');
    page.raw(
      `${bold(`FIX ${shortId(fix.id)}`)}  ${status}  ${dim(oneLine(fix.title, page.width - status.length - 17))}`,
    );
    page.gap();
    for (const { step, done, words, failure } of fix.chain) {
      for (const { message } of step === 'propose' ? listEarlierRejections(fix) : []) {
        page.prose(`rejected: ${oneLine(message)}`, 13, dim, `  ${red('✗')} ${step.padEnd(9)}`);
      }
      if (failure) {
        page.prose(`${failure.word}: ${oneLine(failure.message)}`, 13, undefined, `  ${red('✗')} ${step.padEnd(9)}`);
        continue;
      }
      const paint = step === 'approve' && !fix.approval?.attested ? yellow : undefined;
      page.prose(words, 13, paint, done ? `  ${green('✓')} ${step.padEnd(9)}` : dim(`  · ${step}`));
    }
  }
  if (fix.test && parts.includes('red')) {
    for (const { name, message } of fix.test.red.slice(0, 10)) {
      page.heading('RED', name);
      page.block(message, 5, 8, red);
    }
    const notes = describeLock(fix.test);
    if (notes.length > 0) page.gap();
    for (const words of notes) page.prose(words, 2);
  }
  if (fix.test && parts.includes('test')) {
    for (const file of fix.test.files) {
      page.heading(file.role.toUpperCase(), `${file.path} (${describeFile(file)})`);
      if (file.text === null) continue;
      if (file.change === 'changed') writeDiffLines(page, file.text);
      else for (const line of visible(file.text).trimEnd().split('\n')) page.raw(`  ${line}`);
    }
  }
  if (fix.patch !== null && parts.includes('patch')) {
    page.heading('PATCH', fix.earlier?.fate ?? fix.decision ?? '');
    writeDiff(page, fix.patch, fix.patchHash ?? '', fix.notices);
  }
  if (fix.advisory && parts.includes('advisory')) writeAdvisory(page, fix.advisory);
  if (fix.refusals.length > 0 && parts.includes('refusals')) {
    page.heading('REFUSED', 'These moved nothing.');
    for (const { step, message } of fix.refusals) page.item('fail', `${step}: ${oneLine(message)}`, dim);
  }
  if (parts.includes('next') && (fix.earlier || !fix.imported)) {
    page.heading('NEXT', fix.next.advice);
    if (fix.next.command) page.raw(`      ${fix.next.command}`);
  }
  return page.toString();
}

function writeAdvisory(page: Page, advisory: Advisory): void {
  const { bold, cyan, dim } = page.colours;
  const { liveModelCall, model, via, fallback, confidence } = advisory;
  const from = liveModelCall
    ? `From ${model ?? 'a model'} through ${via}, with ${confidence} confidence in its context. It moves no stage.`
    : `${fallback?.reason} This is fixed text, version ${fallback?.version}.`;
  page.heading('ADVISORY', `${from} (liveModelCall: ${liveModelCall})`, (word) => cyan(bold(word)));
  for (const [field, title] of ADVISORY_PARTS) {
    if (advisory[field].length > 0) page.raw(`  ${dim(title)}`);
    for (const point of advisory[field]) page.prose(point, 6, undefined, '    - ');
  }
}

function listPaths(paths: readonly string[]): string {
  const more = paths.length > 10 ? ` and ${paths.length - 10} more` : '';
  return oneLine(paths.slice(0, 10).join(', ')) + more;
}

/** What differs from the approved tree, as sentences. */
export function describeDifferences({
  rebased,
  documentation,
  leaveOut,
}: Pick<Rerun, 'documentation' | 'leaveOut'> & Partial<Rerun>): string[] {
  const merged = rebased?.merged.length ? `, over other changes to ${listPaths(rebased.merged)}` : '';
  return [
    rebased && `It was rebased from ${rebased.from.slice(0, 12)} onto ${rebased.onto.slice(0, 12)}${merged}.`,
    documentation.length > 0 && `Documentation comes with it, outside the approval: ${listPaths(documentation)}.`,
    leaveOut.length > 0 && `Leave these out of the fix's branch, or CI will refuse it: ${listPaths(leaveOut)}.`,
  ].flatMap((sentence) => sentence || []);
}

export function rerunReport(rerun: Rerun, screen: Screen): string {
  const { confirmed, refusals } = rerun;
  const page = new Page(screen);
  const { bold, green, red } = page.colours;
  page.raw(bold(refusals.length > 0 ? red('✗ REFUSED IN THIS REPOSITORY') : green('✓ CONFIRMED IN THIS REPOSITORY')));
  page.gap();
  for (const words of confirmed) page.item('pass', words);
  for (const words of describeDifferences(rerun)) page.item('warn', words);
  for (const { message } of refusals) page.item('fail', message);
  return page.toString();
}
