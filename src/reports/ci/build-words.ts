import { counted } from '../../arena/judge/check.ts';
import { shortId } from '../terminal/page.ts';
import { type Build, exactPercent } from './build.ts';
import { nameTrial } from './trials.ts';

export const listBuildFailures = ({ rows }: Build): string[] =>
  rows.flatMap((row) => row.failures.map(({ message }) => `${nameTrial(row)}: ${message}`));

/** How a build did by each of its rules. */
export function describeBuild({ status, minRate, compare, rows }: Build): string[] {
  const failing = (...codes: string[]): number =>
    rows.filter(({ failures }) => failures.some(({ code }) => codes.includes(code))).length;
  const sentences = [];
  if (minRate !== undefined) {
    const reached = rows.length - failing('below-min-rate');
    sentences.push(`${reached} of ${counted(rows.length, 'win rate')} reached ${exactPercent(minRate)}.`);
  }
  if (compare?.comparable === 0) {
    sentences.push(
      `Nothing could be compared: match ${shortId(compare.match)} has no result for these skills, cards and agents. Any defeat counts as new.`,
    );
  } else if (compare) {
    const regressions = counted(failing('new-defeat', 'rate-fell'), 'regression');
    const added = rows.length - compare.comparable;
    const lacks = added > 0 ? `, which lacks ${added} of these ${rows.length} win rates` : '';
    sentences.push(`${regressions} since match ${shortId(compare.match)}${lacks}.`);
  }
  const allowed = rows.reduce((sum, { failures, wins, judged }) => sum + (failures[0] ? 0 : judged - wins), 0);
  if (allowed > 0) sentences.push(`${counted(allowed, 'defeat')} allowed.`);
  if (status === 'inconclusive') sentences.push('Some trials have no result.');
  return sentences;
}
