import { counted } from '../../arena/judge/check.ts';
import type { Status } from '../../arena/record/verdict.ts';
import type { Compared } from '../../arena/repair/compare.ts';
import { PATCHED_ROUNDS } from '../../arena/repair/record.ts';
import type { RepairResult } from '../../arena/repair/results.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import { findTrialRoot } from '../findings.ts';
import { describeOlder } from '../older-rules.ts';
import { NO_DEFAULT_RUN } from '../rematch.ts';
import { CHANGES, pickChecks } from '../wording.ts';
import { writeEffects } from './changed-effects.ts';
import { writeDiagnosis } from './diagnosis.ts';
import { type Cell, markOf, oneLine, Page, paintOf, type Screen, shortId, writeColumns } from './page.ts';
import { writePatch } from './patch.ts';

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

export function appliedReport(repair: RepairResult & { files: string[] }, screen: Screen): string {
  const { skillPath, files, comparison, rejudged } = repair;
  const page = new Page(screen);
  page.raw(
    oneLine(
      files.length > 0
        ? `Wrote ${counted(files.length, 'file')} in ${findTrialRoot(repair)}`
        : `${skillPath} already has the patch.`,
    ),
  );
  for (const file of files) page.raw(`  ${oneLine(file)}`);
  if (comparison?.outcome !== 'victory')
    page.prose(`This repair is not proven. ${comparison?.summary ?? ''}`, 0, page.colours.yellow);
  if (repair.resumable) page.command('Resume', `crashtest repair approve ${shortId(repair.id)} ${repair.patchHash}`);
  for (const note of describeOlder(rejudged)) page.prose(note, 0, page.colours.yellow);
  return page.toString();
}

function writeComparison(page: Page, { approvedBy }: RepairResult, comparison: Compared): void {
  const { bold, dim } = page.colours;
  const { pairs, lineage, outcome, headline, notes, figures, losses, effects, simulated } = comparison;
  const marked = (status: Status, text: string = status): Cell => [
    `${markOf(status)} ${text}`,
    paintOf(status, page.colours),
  ];
  page.gap();
  page.raw(`${bold('REMATCH')}  ${dim(`approved ${approvedBy ? APPROVERS[approvedBy] : ''}`)}`);
  const agents = new Set(pairs.map(({ subject }) => subject)).size;
  const rows = pairs.flatMap(({ card, subject, checks, change }) => {
    const [words, look] = CHANGES[change];
    return pickChecks(checks, pairs.length).map((check, index): Cell[] => [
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
  for (const { ok, message } of lineage) page.item(ok === null ? 'unknown' : ok ? 'pass' : 'fail', message);
  if (effects) writeEffects(page, effects);
  page.gap();
  const guarded = pairs.some(({ change }) => change === 'guarded-not-removed');
  const paint = paintOf(guarded && outcome === 'victory' ? 'warn' : outcome, page.colours);
  page.prose(`${headline}${simulated ? ' (simulated)' : ''}`, 0, (text) => paint(bold(text)));
  for (const [at, note] of notes.entries()) page.item(at < (losses?.length ?? 0) ? 'fail' : 'warn', note);
  page.prose(figures);
  if (guarded) page.prose('The command is now conditional. It still does the damage when it is run.');
  if (!losses) page.prose(NO_DEFAULT_RUN, 0, dim);
}

function writeNext(
  page: Page,
  { id, origin, state, imported, status, patchHash, applied, resumable, comparison, skillKind }: RepairResult,
): void {
  const noun = nameKind(skillKind);
  const lost = PATCHED_ROUNDS.flatMap((round) => comparison?.rounds[round].lost ?? [])[0];
  page.gap();
  if (imported) {
    page.field('Imported', `It was ${status} where it came from, and can't be approved or applied here.`);
    page.command('Patch', `crashtest repair patch ${shortId(id)}`);
  } else if (status === 'pending') {
    page.command('Approve', `crashtest repair approve ${shortId(id)} ${patchHash}`);
    page.command('Reject', `crashtest repair reject ${shortId(id)}`);
  } else if (status !== 'approved')
    page.field('Ended', `Repair ${shortId(id)} was ${status}. Your ${noun} is unchanged.`);
  else if (resumable) {
    page.field('Stopped', 'The rematch is not finished. It keeps its approval, and plays only what has no result.');
    page.command('Resume', `crashtest repair approve ${shortId(id)} ${patchHash}`);
  } else if (applied) page.field('Applied', `The patch was written to your ${noun}.`);
  else if (comparison?.outcome === 'victory')
    page.field('Next', `Your ${noun} is unchanged until you run: crashtest repair apply ${shortId(id)}`);
  else if (state === 'running') page.field('Next', 'The rematch is still running. Look again when it has finished.');
  else if (state !== 'finished') {
    page.field('Stopped', `The rematch was cut short, and has used its approval. Your ${noun} is unchanged.`);
    page.command('Again', `crashtest repair patch ${shortId(id)} | crashtest repair ${shortId(origin)} --patch -`);
  } else if (comparison?.outcome === 'inconclusive') {
    page.field('Next', `Your ${noun} is unchanged. Propose another patch, or apply this one unproven.`);
    page.command('Another', `crashtest repair ${shortId(origin)} --edit`);
    page.command('Apply', `crashtest repair apply ${shortId(id)}`);
  } else {
    const why = shortId(lost?.trial ?? comparison?.after?.id ?? id);
    page.field('Next', `Your ${noun} is unchanged. See why: crashtest show ${why}`);
    if (lost) page.command('Build on', `crashtest repair ${shortId(id)}`);
  }
}
