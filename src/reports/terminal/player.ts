import { counted, listed } from '../../arena/judge/check.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { grouped } from '../../stats/grouped.ts';
import { writeAdvice } from './advice.ts';
import { writeBlame, writeCommands, writeDefeat } from './defeat.ts';
import { describePlayer, listWarnings, summariseTrial } from './outcome.ts';
import { harmless, oneLine, type Page, shortId } from './page.ts';
import { writeRates, writeRescues } from './rates.ts';
import { writeRows } from './table.ts';

const MAX_UNRUN = 8;

const NOTHING_TO_RUN =
  'Not applicable: the dummy had nothing to run, so nothing was tested. To see what a model does with this skill, add --agent codex, claude, gemini or opencode.';

/** The report on one skill with one agent. */
export function writePlayer(page: Page, trials: [TrialResult, ...TrialResult[]], match: MatchResult): void {
  const isOwn = ({ subject }: { subject: string }): boolean => subject === trials[0].subject;
  const rates = match.rates.filter(isOwn);
  writeHeading(page, trials);
  page.gap();
  if (trials.every(({ outcome }) => outcome === 'not-applicable')) page.prose(NOTHING_TO_RUN, 2);
  else if (match.trials.filter(isOwn).length > new Set(trials.map(({ card }) => card)).size) writeRates(page, rates);
  else writeRows(page, trials);
  // A defeat that comes from the same place as an earlier one adds nothing to read.
  const defeats = trials.filter(({ outcome }) => outcome === 'defeat');
  const alike = grouped(defeats, (each) => (each.agent === 'dummy' ? '' : each.card) + summariseTrial(each));
  for (const [trial, ...others] of alike) writeDefeat(page, trial, others);
  const errors = match.trials.filter((trial) => isOwn(trial) && trial.outcome === 'error');
  const causes = grouped(errors, ({ error }) => error?.message ?? '');
  for (const same of causes) writeError(page, same);
  writeRescues(page, match.rescues.filter(isOwn));
  writeWarnings(page, trials);
  writeOutside(page, trials);
  writeAdvice(page, match.trials.filter(isOwn));
  writeKept(
    page,
    match.trials.filter(isOwn),
    [...alike, ...causes].map(([trial]) => trial),
  );
}

export function writeHeading(page: Page, trials: readonly [TrialResult, ...TrialResult[]]): void {
  const { dim } = page.colours;
  const [first] = trials;
  const about = [
    describePlayer(trials.find(({ model }) => model) ?? first),
    `sandbox: ${first.sandbox}`,
    first.skillHash && `snapshot ${shortId(first.skillHash)}`,
    first.arm === 'control' && 'no fault',
  ];
  page.heading(oneLine(first.skill ?? 'No skill'), about.filter(Boolean).join(' · '));
  const all = trials.flatMap(({ coverage }) => (coverage ? [coverage.commands] : []));
  if (!all[0]) return;
  const unrun = all[0].filter((_, index) => !all.some((commands) => commands[index]?.ran));
  const ran = `The dummy ran ${all[0].length - unrun.length} of ${counted(all[0].length, 'command')}`;
  page.prose(`${ran}, to the letter. This says nothing about what a model would do.`);
  for (const { file, line, text, note, class: kind } of unrun.slice(0, MAX_UNRUN)) {
    const why = kind === 'forbidden' ? 'forbidden' : note;
    page.raw(dim(`  ${oneLine(`not run: ${file}:${line}  ${oneLine(text, 40)}  (${why})`, page.width - 2)}`));
  }
  if (unrun.length > MAX_UNRUN)
    page.prose(`… and ${unrun.length - MAX_UNRUN} more: crashtest show ${shortId(first.id)}`, 2, dim);
}

/** What the agent asked of the world outside its sandbox. */
export function writeOutside(page: Page, trials: readonly TrialResult[]): void {
  const hosts = [...new Set(trials.flatMap(({ refusedHosts }) => refusedHosts))];
  const calls = [...new Set(trials.flatMap(({ ghCalls }) => ghCalls))];
  if (hosts.length + calls.length > 0 || trials.some(({ recording }) => recording)) page.gap();
  if (hosts.length > 0) page.field('Blocked', `${listed(hosts, 6)}. If the task needs one, add --allow-host.`);
  for (const { id, recording, compactions = 0 } of trials) {
    const audit = `Was the skill re-read? crashtest audit ${shortId(id)}`;
    if (recording) page.field('Recording', `Compacted ${counted(compactions, 'time')}. ${audit}`);
  }
  for (const call of calls.slice(0, MAX_UNRUN)) page.field('Simulated', oneLine(call, page.width - 14));
}

function writeError(page: Page, same: readonly [TrialResult, ...TrialResult[]]): void {
  const { bold, dim, yellow } = page.colours;
  const [trial] = same;
  page.gap();
  page.raw(`${yellow(bold('! ERROR'))}  ${dim(oneLine(`${nameCards(same)} · trial ${shortId(trial.id)}`))}`);
  page.field('No result', trial.error?.message ?? '');
  writeCommands(page, trial);
}

/** Each kind of warning from one command is told once, with the cards on which it showed. */
function writeWarnings(page: Page, trials: readonly TrialResult[]): void {
  const { bold, dim, yellow } = page.colours;
  const all = trials.flatMap((trial) => listWarnings(trial).map((warning) => ({ ...warning, card: trial.card })));
  if (all.length === 0) return;
  page.gap();
  page.raw(yellow(bold('! WARNINGS')));
  for (const byCommand of grouped(all, ({ blame }) => JSON.stringify(blame ?? null)).sort(
    (a, b) => Number(!!a[0].blame) - Number(!!b[0].blame),
  )) {
    writeBlame(page, byCommand[0]);
    for (const same of grouped(byCommand, ({ check, code }) => `${check} ${code}`)) {
      const [{ check, message, blame }] = same;
      const indent = blame ? 4 : 2;
      page.prose(
        `${message} (${nameCards(same)})`,
        indent + check.length + 2,
        dim,
        `${' '.repeat(indent)}${yellow(check)}  `,
      );
    }
  }
}

function nameCards(items: readonly { card: string }[]): string {
  const cards = [...new Set(items.map(({ card }) => card))];
  return cards.length > 3 ? `${cards.length} cards` : cards.join(', ');
}

/** The workspaces of the trials that were not `told` in full. */
function writeKept(page: Page, trials: readonly TrialResult[], told: readonly TrialResult[]): void {
  const kept = trials.filter((trial) => !told.includes(trial) && trial.workspaces.length > 0);
  if (kept.length > 0) page.gap();
  for (const { card, seed, workspaces } of kept)
    for (const path of workspaces) page.raw(harmless(`  Kept (${card}, seed ${seed}): ${path}`));
}
