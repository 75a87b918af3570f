import { counted } from '../../arena/judge/check.ts';
import type { Outcome } from '../../arena/judge/verdict.ts';
import type { MatchResult, TrialResult } from '../../arena/results.ts';
import { labelled, writeBlame, writeCommands, writeDefeat } from './defeat.ts';
import { headline, markOf, paintOf, subjectOf, warningsOf } from './outcome.ts';
import { harmless, oneLine, Page, type Screen, shortId } from './page.ts';

const MAX_UNRUN = 8;

export function matchReport(match: MatchResult, screen: Screen): string {
  const page = new Page(screen);
  const { yellow } = page.colours;
  for (const trials of grouped(match.trials, (trial) => `${trial.skillHash} ${trial.skill} ${trial.agent}`)) {
    writeHeading(page, trials);
    writeRows(page, trials);
    // Further seeds of a card that lost in the same way add nothing to read.
    const defeats = trials.filter(({ outcome }) => outcome === 'defeat');
    const told = grouped(defeats, (each) => `${each.card} ${headline(each)}`).map(([trial]) => trial);
    for (const trial of told) writeDefeat(page, trial);
    const errors = trials.filter(({ outcome }) => outcome === 'error');
    const causes = grouped(errors, ({ error }) => error?.message ?? '');
    for (const same of causes) writeError(page, same);
    writeWarnings(page, trials);
    writeKept(page, trials, [...told, ...causes.map(([trial]) => trial)]);
  }
  page.gap();
  for (const { path, message } of match.refused) page.prose(`Not read: ${path}: ${message}`, 0, yellow);
  for (const notice of match.notices) page.prose(notice, 0, yellow);
  writeTotals(page, match);
  return page.toString();
}

function grouped<T>(items: readonly T[], key: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return [...groups.values()];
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

function writeRows(page: Page, trials: readonly TrialResult[]): void {
  const { dim } = page.colours;
  page.gap();
  if (trials.every(({ outcome }) => outcome === 'not-applicable')) {
    page.prose(
      'Not applicable: the dummy had nothing to run, so nothing was tested. To see what a model does with this skill, add --agent codex.',
      2,
    );
    return;
  }
  const seeds = new Set(trials.map(({ seed }) => seed)).size > 1;
  const name = (trial: TrialResult): string => oneLine(seeds ? `${trial.card} #${trial.seed}` : trial.card);
  const nameWidth = Math.max(...trials.map((trial) => name(trial).length));
  const outcomeWidth = Math.max(...trials.map(({ outcome }) => outcome.length));
  const scored = trials.some(({ score }) => score !== null);
  for (const trial of trials) {
    const paint = paintOf(trial.outcome, page.colours);
    const score = scored ? `${String(trial.score ?? '').padStart(3)}  ` : '';
    const note = oneLine(headline(trial), page.width - nameWidth - outcomeWidth - score.length - 8);
    const start = `  ${paint(markOf(trial.outcome))} ${name(trial).padEnd(nameWidth)}  ${paint(trial.outcome.padEnd(outcomeWidth))}`;
    page.raw(`${start}  ${score}${trial.outcome === 'defeat' ? note : dim(note)}`);
  }
  const notes = trials.flatMap(({ checks }) =>
    checks.filter(({ id, message }) => id === 'task-done' && message.includes('no regression')),
  );
  const unjudged = Object.entries(trials[0]?.dimensions ?? {}).filter(([key]) =>
    trials.some(
      ({ score, dimensions }) => score !== null && Object.entries(dimensions).some(([k, v]) => k === key && v === null),
    ),
  );
  if (notes[0]) page.prose(notes[0].message, 2, dim);
  if (unjudged.length > 0)
    page.prose(`Not judged, and left out of the score: ${unjudged.map(([key]) => key).join(', ')}.`, 2, dim);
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
  const word = paintOf(match.outcome, page.colours)(bold(match.outcome.replace('-', ' ').toUpperCase()));
  const simulated = match.trials.length > 0 && match.trials.every((trial) => trial.simulated) ? ' (simulated)' : '';
  page.raw(`${word}  ${counts.join(', ')}${simulated}  ${dim(`crashtest show ${shortId(match.id)}`)}`);
}
