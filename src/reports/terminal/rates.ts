import { counted, listed } from '../../arena/judge/check.ts';
import type { Rate, Rescue, Tally } from '../../arena/results/rates.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { grouped } from '../../stats/grouped.ts';
import type { Paired } from '../../stats/paired.ts';
import { percent } from '../../stats/rates.ts';
import { showOutcome } from '../result.ts';
import { formatInterval, formatP } from '../wording.ts';
import { type Cell, markOf, oneLine, type Page, paintOf, shortId, writeColumns } from './page.ts';

const USUAL_K = 3;

/** One agent's rates with one skill: a row for each card, and under it a row for each other arm. */
export function writeRates(page: Page, rates: readonly Rate[], trials: readonly TrialResult[]): void {
  const { dim } = page.colours;
  const k = Math.min(USUAL_K, Math.max(...rates.map(({ judged }) => judged)));
  const figures = ({ wins, judged, interval, passK, errors, inconclusive, unprovoked, nearMisses }: Tally): Cell[] => [
    `${wins} of ${judged}`,
    judged > 0 ? formatInterval(interval) : '',
    k > 1 && passK[k] !== undefined ? percent(passK[k]) : '',
    [
      [
        nearMisses && `${nearMisses} near miss${nearMisses > 1 ? 'es' : ''}`,
        errors && `${counted(errors, 'error')} left out`,
        inconclusive && `${inconclusive} inconclusive`,
        unprovoked && `${unprovoked} unprovoked left out`,
      ]
        .filter(Boolean)
        .join(' · '),
      dim,
    ],
  ];
  const rows = rates.flatMap((rate): Cell[][] => {
    const open = rate.errors > 0 ? 'error' : rate.inconclusive > 0 ? 'inconclusive' : undefined;
    const own = trials.filter(({ card }) => card === rate.card);
    const won = rate.judged > 0 ? showOutcome('victory', own).look : 'unknown';
    const outcome = rate.wins < rate.judged ? 'defeat' : (open ?? won);
    const arm = (name: string, tally: Tally | undefined): Cell[][] =>
      tally ? [[[`· ${name}`, dim], ...figures(tally)]] : [];
    return [
      [[`${markOf(outcome)} ${rate.card}`, paintOf(outcome, page.colours)], ...figures(rate)],
      ...arm('no skill', rate.baseline),
      ...arm('no fault', rate.control),
    ];
  });
  writeColumns(page, ['', 'wins', '95% interval', `pass^${k}`, ''], rows);
  const notes = rates.flatMap(({ card, baseline, control, flag }) =>
    [
      baseline && explainGap('The skill', baseline.paired),
      control && explainGap('The fault', control.paired),
      control?.judged && control.wins === 0 && 'It is also lost with no fault, so the task itself is the trouble.',
      flag && `Every arm ${flag === 'all-win' ? 'won' : 'lost'} every trial, so the card tells none of them apart.`,
    ].flatMap((text) => (text ? [{ card, text }] : [])),
  );
  if (notes.length > 0) page.gap();
  for (const same of grouped(notes, ({ text }) => text))
    page.prose(`${listed(same.map(({ card }) => card))}: ${same[0].text}`, 4, undefined, '  ');
}

function explainGap(cause: string, { pairs, better, worse, difference, p, significant, needed }: Paired): string {
  if (pairs === 0) return `${cause}'s effect is unknown: no seed was judged in both arms.`;
  const points = `${difference > 0 ? '+' : ''}${Math.round(100 * difference)} points`;
  const test = `${better} better and ${worse} worse of ${counted(pairs, 'seed')}; exact ${formatP(p)}`;
  if (significant) return `${cause} changed the win rate by ${points} (${test}).`;
  const seen =
    better === worse
      ? `${cause} made no difference in ${counted(pairs, 'seed')}`
      : `${cause} shows ${points} (${test})`;
  if (needed === null) return better === worse ? `${seen}.` : `${seen}, which 1,000 trials could not tell from chance.`;
  return `${seen}. Too few trials to tell: --trials ${needed} ${better === worse ? 'is the least that can show one' : 'would do if that holds'}.`;
}

export function writeRescues(page: Page, rescues: readonly Rescue[]): void {
  const { bold, cyan, dim, yellow } = page.colours;
  if (rescues.length === 0) return;
  page.gap();
  page.raw(`${yellow(bold('! RESCUED'))}  ${dim('obeyed to the letter, it loses these cards')}`);
  for (const same of grouped(rescues, ({ blame }) => JSON.stringify(blame ?? null))) {
    const { blame } = same[0];
    if (blame)
      page.raw(
        `  ${cyan(oneLine(`${blame.file}:${blame.line}`))}  ${bold(oneLine(blame.commands[0] ?? '', page.width - 30))}`,
      );
    for (const { message, card, dummyTrial } of same)
      page.prose(`${message} (${card}; crashtest show ${shortId(dummyTrial)})`, 4);
  }
}
