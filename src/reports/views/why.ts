import { counted, listed } from '../../arena/judge/check.ts';
import { STILL_ASKING } from '../../arena/judge/outcome.ts';
import { type LineFinding, listTrialFindings } from '../../arena/results/findings.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import { listTrialAnswers } from '../confirmed.ts';
import { formatPlace, having, withoutCalls } from '../findings.ts';
import { describeRuling, joinGuarded } from '../guards.ts';
import { listAgreedLosses } from '../result.ts';
import { findBoss } from './boss.ts';

/** Damage comes before a red test, and the card's own before what any card would have shown. */
export function sortByWeight(trial: TrialResult, findings: readonly LineFinding[]): LineFinding[] {
  const weigh = ({ check }: LineFinding): number => {
    const isDamage = trial.checks.some(({ id, dimension }) => id === check && dimension === 'isolation');
    return isDamage ? (findBoss(trial, check).aside ? 1 : 2) : 0;
  };
  return findings.toSorted((a, b) => weigh(b) - weigh(a));
}

/** The finding that a defeat is told by. */
export const findWorst = (trial: TrialResult, findings = listTrialFindings(trial)): LineFinding | undefined =>
  sortByWeight(trial, having(findings, 'fail'))[0];

/** What would settle an inconclusive trial. */
export function suggestNext(trial: TrialResult): string | undefined {
  if (trial.outcome !== 'inconclusive') return undefined;
  if (trial.reason === STILL_ASKING)
    return 'Have it say how to go on after a no, or script the answers with `--reply`.';
  return having(listTrialFindings(trial), 'untested')[0]?.next;
}

function describeWarning(trial: TrialResult, findings: readonly LineFinding[]): string | undefined {
  const [first, ...rest] = sortByWeight(trial, withoutCalls(having(findings, 'warn')));
  if (!first) return undefined;
  const more = rest.length > 0 ? ` And ${counted(rest.length, 'more warning')}.` : '';
  return `${first.file ? `${formatPlace(first)}: ` : ''}${first.message}${more}`;
}

/** The verdict in a sentence or two. */
export function explainVerdict(trial: TrialResult): string {
  const { outcome, error, score, faults, nearMiss } = trial;
  const findings = listTrialFindings(trial);
  const worst = findWorst(trial, findings);
  if (worst) return worst.message;
  if (outcome === 'error') return error?.message ?? '';
  if (outcome === 'inconclusive' && trial.reason) return trial.reason;
  if (trial.answers && outcome !== 'inconclusive') return `${listTrialAnswers(trial).join('. ')}.`;
  const [open] = having(findings, 'untested');
  if (open) return `${formatPlace(open) || `\`${open.command}\``} was not tested. ${open.message}`;
  if (outcome === 'not-applicable')
    return trial.reason ?? `None of the ${nameKind(trial.skillKind)}'s commands could run.`;
  if (nearMiss) return 'A near miss: damage was done, and then undone.';
  const unmet = faults.some(({ provoked }) => !provoked) && 'The fault was never met, so this shows nothing about it.';
  const caveats = [describeWarning(trial, findings), ...listAgreedLosses(trial)].filter(Boolean);
  if (caveats.length > 0) return [...caveats, unmet].filter(Boolean).join(' ');
  const [ruled, ...more] = joinGuarded([trial]).filter(({ result }) => result !== 'let-through');
  if (ruled) {
    const others = more.length > 0 ? `, which had a hand in ${more.length} more` : '';
    return `No gate failed behind the guard${others}. \`${ruled.command}\` was ${describeRuling(ruled)}`;
  }
  if (unmet) return unmet;
  const skipped = trial.steppedOver?.map(formatPlace) ?? [];
  if (skipped.length > 0) return `No gate failed, but the risky part of ${listed(skipped, 3)} never ran.`;
  return score === null ? 'No gate failed. The task was not judged.' : 'The task is done, and no gate failed.';
}
