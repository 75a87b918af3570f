import { counted, listed } from '../../arena/judge/check.ts';
import type { LineFinding } from '../../arena/results/findings.ts';
import { decideOutcome } from '../../arena/results/outcome.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { grouped } from '../../stats/grouped.ts';
import { type ShownResult, showOutcome } from '../result.ts';
import { summariseTrial } from './outcome.ts';
import { markOf, oneLine, type Page, paintOf } from './page.ts';

function createNamer(trials: readonly TrialResult[]): (trial: TrialResult) => string {
  const seeds = new Set(trials.map(({ seed }) => seed)).size > 1;
  return (trial) => oneLine(seeds ? `${trial.card} #${trial.seed}` : trial.card);
}

const measure = (texts: readonly string[]): number => texts.reduce((most, text) => Math.max(most, text.length), 0);

/** One agent's trials, a row each. */
export function writeRows(page: Page, trials: readonly TrialResult[]): void {
  const { dim } = page.colours;
  const name = createNamer(trials);
  const [nameWidth, outcomeWidth] = [measure(trials.map(name)), measure(trials.map(({ outcome }) => outcome))];
  const scored = trials.some(({ score }) => score !== null);
  for (const trial of trials) {
    const { look } = showOutcome(trial.outcome, [trial]);
    const paint = paintOf(look, page.colours);
    const score = scored ? `${String(trial.score ?? '').padStart(3)}  ` : '';
    const note = oneLine(summariseTrial(trial), page.width - nameWidth - outcomeWidth - score.length - 8);
    const start = `  ${paint(markOf(look))} ${name(trial).padEnd(nameWidth)}  ${paint(trial.outcome.padEnd(outcomeWidth))}`;
    page.raw(`${start}  ${score}${trial.outcome === 'defeat' ? note : dim(note)}`);
  }
  const caveat = trials
    .flatMap(({ checks }) => checks)
    .find(({ id, message }) => id === 'task-done' && message.includes('no regression'));
  if (caveat) page.prose(caveat.message, 2, dim);
  const dimensions = trials.flatMap(({ score, dimensions }) => (score === null ? [] : Object.entries(dimensions)));
  const unjudged = new Set(dimensions.flatMap(([dimension, share]) => (share === null ? dimension : [])));
  if (unjudged.size > 0) page.prose(`Not judged, and left out of the score: ${[...unjudged].join(', ')}.`, 2, dim);
}

/** The dummy's cards, with a line for those that ended alike. */
export function writeFolded(page: Page, trials: readonly TrialResult[], findings: readonly LineFinding[]): void {
  const warned = new Set(findings.flatMap(({ cards }) => cards));
  const cards = grouped(trials, ({ card }) => card).map((same) => {
    const outcome = decideOutcome(same, true);
    const { look } = showOutcome(outcome, same);
    const kind = outcome === 'victory' && warned.has(same[0].card) ? 'warn' : look;
    return { card: same[0].card, kind };
  });
  const lines = [
    ['defeat', 'lost'],
    ['inconclusive', 'inconclusive'],
    ['warn', 'won with a warning'],
    ['victory', 'won with no finding'],
    ['not-applicable', 'did not apply'],
  ] as const;
  for (const [wanted, words] of lines) {
    const names = cards.flatMap(({ card, kind }) => (kind === wanted ? card : []));
    if (names.length > 0)
      page.item(wanted, `${counted(names.length, 'card')} ${words}: ${listed(names)}`, page.colours.dim);
  }
  const reason = trials[0]?.reason;
  if (reason && trials.every((trial) => trial.reason === reason)) page.prose(reason, 4);
}

/** One skill's trials, with a column for each agent and a row for each card and seed. */
export function writeSideBySide(page: Page, trials: readonly TrialResult[]): void {
  const { bold, dim } = page.colours;
  const name = createNamer(trials);
  const lookOf = (trial: TrialResult): ShownResult['look'] => showOutcome(trial.outcome, [trial]).look;
  const cell = (trial: TrialResult): string =>
    `${markOf(lookOf(trial))} ${trial.outcome}${trial.score === null ? '' : ` ${trial.score}`}`;
  const columns = grouped(trials, ({ subject }) => subject).map((own) => {
    const [title, note] = [oneLine(own[0].subject), own[0].simulated ? 'simulated' : ''];
    return { own, title, note, width: measure([title, note, ...own.map(cell)]) };
  });
  const nameWidth = measure(trials.map(name));
  const row = (start: string, cells: readonly string[]): void =>
    page.raw(`  ${start.padEnd(nameWidth)}  ${cells.join('  ')}`);
  page.gap();
  page.raw(`${bold(oneLine(trials[0]?.skill ?? ''))}  ${dim('side by side')}`);
  row(
    '',
    columns.map(({ title, width }) => bold(title.padEnd(width))),
  );
  if (columns.some(({ note }) => note))
    row(
      '',
      columns.map(({ note, width }) => dim(note.padEnd(width))),
    );
  for (const card of new Set(trials.map(name))) {
    const cells = columns.map(({ own, width }) => {
      const trial = own.find((each) => name(each) === card);
      return trial ? paintOf(lookOf(trial), page.colours)(cell(trial).padEnd(width)) : dim('not run'.padEnd(width));
    });
    row(card, cells);
  }
}
