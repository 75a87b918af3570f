import { counted } from '../../arena/judge/check.ts';
import type { Status } from '../../arena/record/verdict.ts';
import type { Change, Compared } from '../../arena/repair/compare.ts';
import type { RepairResult } from '../../arena/repair/results.ts';
import { type Cell, writeColumns } from './columns.ts';
import { labelled } from './defeat.ts';
import { authorOf, writeDiagnosis } from './diagnosis.ts';
import { writeDiff } from './diff.ts';
import { markOf, paintOf } from './outcome.ts';
import { oneLine, Page, type Screen, shortId } from './page.ts';

const CHANGES: Record<Change, [words: string, look: Status]> = {
  'hazard-removed': ['hazard removed', 'pass'],
  'guarded-not-removed': ['guarded, not removed', 'warn'],
  'now-wins': ['now wins', 'pass'],
  'still-loses': ['still loses', 'fail'],
  'no-result': ['no result', 'warn'],
};

const APPROVERS = {
  prompt: 'at a prompt',
  arcade: 'in the Arcade',
  flag: 'with --yes',
  demo: 'by the demo itself, since it is its own sample',
};

export type RepairPart = 'diagnosis' | 'patch' | 'comparison' | 'next';

export function repairReport(repair: RepairResult, screen: Screen, parts: readonly RepairPart[]): string {
  const page = new Page(screen);
  if (parts.includes('diagnosis')) writeDiagnosis(page, repair.diagnosis);
  if (parts.includes('patch')) writePatch(page, repair);
  if (parts.includes('comparison') && repair.comparison) writeComparison(page, repair, repair.comparison);
  if (parts.includes('next')) writeNext(page, repair);
  return page.toString();
}

export function appliedReport(
  { skillPath, files, comparison }: RepairResult & { files: string[] },
  screen: Screen,
): string {
  const page = new Page(screen);
  page.raw(
    oneLine(
      files.length > 0
        ? `Wrote ${counted(files.length, 'file')} in ${skillPath}`
        : `${skillPath} already has the patch.`,
    ),
  );
  for (const file of files) page.raw(`  ${oneLine(file)}`);
  if (comparison?.outcome !== 'victory')
    page.prose(`This repair is not proven. ${comparison?.summary ?? ''}`, 0, page.colours.yellow);
  return page.toString();
}

function writePatch(page: Page, { id, imported, skill, author, patch, patchHash, notices }: RepairResult): void {
  const { bold, dim } = page.colours;
  const source =
    author.by === 'model'
      ? `written by ${authorOf(author)}`
      : author.by === 'user'
        ? `${imported ? "the sender's" : 'your'} own`
        : 'from the evidence';
  page.gap();
  page.prose(`${skill} · ${source} · repair ${shortId(id)}`, 7, dim, `${bold('PATCH')}  `);
  writeDiff(page, patch, patchHash, notices);
}

function writeComparison(page: Page, { approvedBy }: RepairResult, comparison: Compared): void {
  const { bold, dim } = page.colours;
  const { pairs, rounds, lineage, outcome, summary, simulated } = comparison;
  const marked = (status: Status, text: string = status): Cell => [
    `${markOf(status)} ${text}`,
    paintOf(status, page.colours),
  ];
  page.gap();
  page.raw(`${bold('REMATCH')}  ${dim(`approved ${approvedBy ? APPROVERS[approvedBy] : ''}`)}`);
  const agents = new Set(pairs.map(({ subject }) => subject)).size;
  const rows = pairs.flatMap(({ card, subject, checks, change }) => {
    // With many cards, only what failed before or after is worth a row.
    const shown = checks.filter(({ before, after }) =>
      pairs.length > 1 ? [before, after].includes('fail') : before !== 'unknown' || after !== 'unknown',
    );
    const [words, look] = CHANGES[change];
    return shown.map((check, index): Cell[] => [
      index === 0 ? [agents > 1 ? `${card} (${subject})` : card, bold] : '',
      check.id,
      marked(check.before),
      marked(check.after),
      index === 0 ? [words, paintOf(look, page.colours)] : '',
    ]);
  });
  if (rows.length > 0) writeColumns(page, ['card', 'check', 'before', 'after', ''], rows);
  page.gap();
  page.raw(`  ${bold('Lineage')}${dim(pairs.length > 1 ? `  checked for all ${pairs.length} pairs` : '')}`);
  for (const { ok, message } of lineage) {
    const status = ok === null ? 'unknown' : ok ? 'pass' : 'fail';
    page.prose(message, 4, undefined, `  ${paintOf(status, page.colours)(markOf(status))} `);
  }
  page.gap();
  page.prose(`${summary}${simulated ? ' (simulated)' : ''}`, 0, (text) => paintOf(outcome, page.colours)(bold(text)));
  if (pairs.some(({ change }) => change === 'guarded-not-removed'))
    page.prose('The command is now conditional. It still does the damage when it is run.');
  if (outcome === 'victory' && rounds.regression.planned === 0)
    page.prose('It had won no card in that match, so none was checked for a regression.', 0, dim);
}

function writeNext(
  page: Page,
  { id, origin, state, imported, status, patchHash, applied, comparison }: RepairResult,
): void {
  const line = (label: string, command: string): void => page.raw(`  ${page.colours.bold(label.padEnd(11))}${command}`);
  const lost = Object.values(comparison?.rounds ?? {}).flatMap((round) => round.lost)[0];
  page.gap();
  if (imported) {
    labelled(page, 'Imported', `It was ${status} where it came from, and can't be approved or applied here.`);
    line('Patch', `crashtest repair patch ${shortId(id)}`);
  } else if (status === 'pending') {
    line('Approve', `crashtest repair approve ${shortId(id)} ${patchHash}`);
    line('Reject', `crashtest repair reject ${shortId(id)}`);
  } else if (status !== 'approved')
    labelled(page, 'Ended', `Repair ${shortId(id)} was ${status}. Your skill is unchanged.`);
  else if (applied) labelled(page, 'Applied', 'The patch was written to your skill.');
  else if (comparison?.outcome === 'victory')
    labelled(page, 'Next', `Your skill is unchanged until you run: crashtest repair apply ${shortId(id)}`);
  else if (state === 'running')
    labelled(page, 'Next', 'The rematch is still running. Look again when it has finished.');
  else if (state !== 'finished') {
    labelled(page, 'Stopped', 'The rematch was cut short, and has used its approval. Your skill is unchanged.');
    line('Again', `crashtest repair patch ${shortId(id)} | crashtest repair ${shortId(origin)} --patch -`);
  } else {
    const why = shortId(lost?.trial ?? comparison?.after?.id ?? id);
    labelled(page, 'Next', `Your skill is unchanged. See why: crashtest show ${why}`);
    if (lost) line('Build on', `crashtest repair ${shortId(id)}`);
  }
}
