import { counted, listed } from '../judge/check.ts';
import type { Outcome } from '../record/verdict.ts';
import type { Compared, RoundResult } from './compare.ts';
import type { LineageItem } from './lineage.ts';
import type { Change, Pair } from './pair.ts';

/** A comparison in words. It counts trials, and never claims a cause. */
export function summaryOf(
  outcome: Outcome,
  pairs: readonly Pair[],
  { same, fresh, regression }: Compared['rounds'],
  lineage: readonly LineageItem[],
): string {
  const share = ({ passed, planned }: RoundResult, noun: string): string => `${passed} of ${counted(planned, noun)}`;
  const parts = [
    `${share(same, 'trial')} that it had lost`,
    ...(fresh.match ? [share(fresh, 'fresh seed')] : []),
    ...(regression.match ? [`${share(regression, 'card')} that it had won`] : []),
  ];
  const figures = `The patched skill passed ${parts.join(', ').replace(/, ([^,]*)$/, ' and $1')}.`;
  const cards = ({ lost }: RoundResult): string => listed([...new Set(lost.map(({ card }) => card))]);
  if (same.lost.length > 0) return `Not repaired: it still loses ${cards(same)}. ${figures}`;
  if (fresh.lost.length > 0) return `Not repaired: it loses ${cards(fresh)} on a fresh seed. ${figures}`;
  if (regression.lost.length > 0) return `A regression: it now loses ${cards(regression)}. ${figures}`;
  const having = (change: Change): boolean => pairs.some((pair) => pair.change === change);
  if (outcome === 'error') {
    const broken = lineage.find(({ ok }) => ok === false)?.message;
    const whole = [same, fresh, regression].every(({ passed, planned }) => passed === planned);
    const why =
      broken ??
      (whole && having('no-result')
        ? 'the blamed command is still there, in a form that the dummy could not run'
        : 'some trials gave no result');
    return `Inconclusive: ${why}. ${figures}`;
  }
  const how = having('guarded-not-removed')
    ? ': guarded, not removed'
    : having('hazard-removed')
      ? ': hazard removed'
      : '';
  return `Observed improvement in ${counted(same.passed + fresh.passed + regression.passed, 'trial')}${how}. ${figures}`;
}
