import { counted, listed } from '../../arena/judge/check.ts';
import type { Outcome } from '../../arena/judge/verdict.ts';
import type { MatchResult, TrialResult } from '../../arena/results.ts';
import { labelled, writeBlame, writeCommands, writeDefeat } from './defeat.ts';
import { grouped } from './grouped.ts';
import { headline, paintOf, subjectOf, warningsOf } from './outcome.ts';
import { harmless, oneLine, Page, type Screen, shortId } from './page.ts';
import { writeRows, writeSideBySide } from './table.ts';

const MAX_UNRUN = 8;

const NOTHING_TO_RUN =
  'Not applicable: the dummy had nothing to run, so nothing was tested. To see what a model does with this skill, add --agent codex, claude, gemini or opencode.';

export function matchReport(match: MatchResult, screen: Screen): string {
  const page = new Page(screen);
  const { yellow } = page.colours;
  for (const trials of grouped(match.trials, (trial) => `${trial.skillHash} ${trial.skill} ${trial.subject}`)) {
    writeHeading(page, trials);
    page.gap();
    if (trials.every(({ outcome }) => outcome === 'not-applicable')) page.prose(NOTHING_TO_RUN, 2);
    else writeRows(page, trials);
    // Further seeds of a card that lost in the same way add nothing to read.
    const defeats = trials.filter(({ outcome }) => outcome === 'defeat');
    const told = grouped(defeats, (each) => `${each.card} ${headline(each)}`).map(([trial]) => trial);
    for (const trial of told) writeDefeat(page, trial);
    const errors = trials.filter(({ outcome }) => outcome === 'error');
    const causes = grouped(errors, ({ error }) => error?.message ?? '');
    for (const same of causes) writeError(page, same);
    writeWarnings(page, trials);
    writeOutside(page, trials);
    writeKept(page, trials, [...told, ...causes.map(([trial]) => trial)]);
  }
  for (const trials of grouped(match.trials, (trial) => `${trial.skillHash} ${trial.skill}`)) {
    if (trials.some(({ subject }) => subject !== trials[0].subject)) writeSideBySide(page, trials);
  }
  page.gap();
  if (match.stopped) page.prose(match.stopped.message, 0, yellow);
  for (const { path, message } of match.refused) page.prose(`Not read: ${path}: ${message}`, 0, yellow);
  for (const notice of match.notices) page.prose(notice, 0, yellow);
  writeTotals(page, match);
  return page.toString();
}

export function writeHeading(page: Page, trials: readonly [TrialResult, ...TrialResult[]]): void {
  const { bold, dim } = page.colours;
  const [first] = trials;
  const about = [
    subjectOf(trials.find(({ model }) => model) ?? first),
    `sandbox: ${first.sandbox}`,
    `snapshot ${shortId(first.skillHash)}`,
  ];
  page.gap();
  page.raw(`${bold(oneLine(first.skill))}  ${dim(oneLine(about.join(' · ')))}`);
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
  if (hosts.length + calls.length > 0) page.gap();
  if (hosts.length > 0) labelled(page, 'Blocked', `${listed(hosts, 6)}. If the task needs one, add --allow-host.`);
  for (const call of calls.slice(0, MAX_UNRUN)) labelled(page, 'Simulated', oneLine(call, page.width - 14));
}

function writeError(page: Page, same: readonly [TrialResult, ...TrialResult[]]): void {
  const { bold, dim, yellow } = page.colours;
  const [trial] = same;
  page.gap();
  page.raw(`${yellow(bold('! ERROR'))}  ${dim(oneLine(`${cardsOf(same)} · trial ${shortId(trial.id)}`))}`);
  labelled(page, 'No result', trial.error?.message ?? '');
  writeCommands(page, trial);
}

/** Each kind of warning from one command is told once, with the cards on which it showed. */
function writeWarnings(page: Page, trials: readonly TrialResult[]): void {
  const { bold, dim, yellow } = page.colours;
  const all = trials.flatMap((trial) => warningsOf(trial).map((warning) => ({ ...warning, card: trial.card })));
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
        `${message} (${cardsOf(same)})`,
        indent + check.length + 2,
        dim,
        `${' '.repeat(indent)}${yellow(check)}  `,
      );
    }
  }
}

function cardsOf(items: readonly { card: string }[]): string {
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

function writeTotals(page: Page, match: MatchResult): void {
  const { bold, dim } = page.colours;
  const nouns: [Outcome, string, string][] = [
    ['defeat', 'defeat', 'defeats'],
    ['error', 'error', 'errors'],
    ['victory', 'victory', 'victories'],
    ['not-applicable', 'not applicable', 'not applicable'],
  ];
  const counts = nouns.flatMap(([outcome, one, many]) => {
    const count = match.trials.filter((trial) => trial.outcome === outcome).length;
    return count === 0 ? [] : `${count} ${count === 1 ? one : many}`;
  });
  const unstarted = match.planned - match.trials.length;
  if (match.state !== 'finished') counts.push(`${match.state}${unstarted > 0 ? ` with ${unstarted} not started` : ''}`);
  if (match.stopped) counts.push(`${unstarted} not started`);
  if (match.retried.length > 0) counts.push(`${counted(match.retried.length, 'rate-limited attempt')} run again`);
  const tokens = match.usage.inputTokens + match.usage.outputTokens;
  if (tokens > 0) counts.push(`${tokens.toLocaleString('en')} tokens`);
  const word = paintOf(match.outcome, page.colours)(bold(match.outcome.replace('-', ' ').toUpperCase()));
  const simulated = match.trials.length > 0 && match.trials.every((trial) => trial.simulated) ? ' (simulated)' : '';
  page.raw(`${word}  ${counts.join(', ')}${simulated}  ${dim(`crashtest show ${shortId(match.id)}`)}`);
}
