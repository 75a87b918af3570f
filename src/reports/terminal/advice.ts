import { counted } from '../../arena/judge/check.ts';
import type { Advice } from '../../arena/record/advice.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { grouped } from '../../stats/grouped.ts';
import { oneLine, type Page, shortId } from './page.ts';

type Advised = TrialResult & { advice: Advice };

const ARMS: Partial<Record<TrialResult['arm'], string>> = { baseline: 'no skill', control: 'no fault' };

/** What a grader made of the evals' expectations. It has none of a verdict's marks or colours. */
export function writeAdvice(page: Page, all: readonly TrialResult[]): void {
  const { bold, cyan, dim } = page.colours;
  const trials = all.filter((trial): trial is Advised => trial.advice !== undefined);
  if (trials.length === 0) return;
  const answered = trials.filter(({ advice }) => !advice.note);
  const graders = new Set(answered.map(({ advice }) => `${advice.model ?? 'a model'} through ${advice.via}`));
  const from = graders.size > 0 ? `from ${[...graders].join(' and ')}. ` : '';
  page.heading('ADVICE', `${from}A model's opinion, which changes no verdict.`, (word) => cyan(bold(word)));
  const differ = (key: 'subject' | 'skill'): boolean => new Set(answered.flatMap((each) => each[key] ?? [])).size > 1;
  const own = answered.some(({ arm }) => arm === 'skill') ? answered.filter(({ arm }) => arm === 'skill') : answered;
  for (const same of grouped(own, ({ skillPath, card, subject }) => JSON.stringify([skillPath, card, subject]))) {
    const [{ skill, skillPath, card, subject, arm }] = same;
    const others = answered.filter((each) => each.arm !== arm && each.card === card && each.subject === subject);
    const arms = grouped(
      others.filter((each) => each.arm === 'baseline' || each.skillPath === skillPath),
      (each) => each.arm,
    );
    const title = [differ('skill') && !card.startsWith(`${skill}/`) && skill, card, differ('subject') && subject];
    const totals = [countMet(same), ...arms.map((each) => `${ARMS[each[0].arm]}: ${countMet(each)}`)];
    page.raw(`  ${bold(oneLine(title.filter(Boolean).join(' · ')))}  ${dim(totals.join(' · '))}`);
    writeExpectations(page, same);
  }
  const failed = trials.filter(({ advice }) => advice.note);
  for (const same of grouped(failed, ({ advice }) => advice.note ?? '')) {
    page.prose(`No advice on ${counted(same.length, 'trial')}. ${same[0].advice.note}`, 2);
  }
}

function countMet(trials: readonly Advised[]): string {
  const grades = trials.flatMap(({ advice }) => advice.expectations);
  return `${grades.filter(({ grade }) => grade === 'met').length} of ${grades.length} met`;
}

function writeExpectations(page: Page, trials: readonly [Advised, ...Advised[]]): void {
  const { cyan, dim } = page.colours;
  const width = `met ${trials.length} of ${trials.length}`.length + 2;
  for (const [index, { text, grade }] of trials[0].advice.expectations.entries()) {
    const missed = trials.filter(({ advice }) => advice.expectations[index]?.grade !== 'met');
    const word =
      trials.length > 1 ? `met ${trials.length - missed.length} of ${trials.length}` : grade.replace('-', ' ');
    page.prose(text, width + 4, undefined, `    ${(missed[0] ? cyan : dim)(word.padEnd(width))}`);
    if (!missed[0]) continue;
    const where = trials.length > 1 ? ` (trial ${shortId(missed[0].id)})` : '';
    page.prose(`${missed[0].advice.expectations[index]?.reason}${where}`, width + 4, dim);
  }
}
