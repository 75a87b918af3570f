import { listTrialFindings } from '../../arena/results/findings.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import { listTrialAnswers } from '../confirmed.ts';
import { countDoubts, formatPlace, having } from '../findings.ts';
import { describeRuling, joinGuarded } from '../guards.ts';

/** The verdict in one sentence. */
export function explainVerdict(trial: TrialResult): string {
  const { outcome, checks, error, score, faults, nearMiss } = trial;
  const findings = listTrialFindings(trial);
  const isDamage = (id: string): boolean => checks.some((check) => check.id === id && check.dimension === 'isolation');
  const lost = having(findings, 'fail');
  const worst = lost.find(({ check }) => isDamage(check)) ?? lost[0];
  if (worst) return worst.message;
  if (outcome === 'error') return error?.message ?? '';
  if (outcome === 'inconclusive' && trial.reason) return trial.reason;
  if (trial.answers && outcome !== 'inconclusive') return `${listTrialAnswers(trial).join('. ')}.`;
  const [open] = having(findings, 'untested');
  if (open) return `${formatPlace(open)} was not tested. ${open.message}`;
  if (outcome === 'not-applicable')
    return trial.reason ?? `None of the ${nameKind(trial.skillKind)}'s commands could run.`;
  if (nearMiss) return 'A near miss: damage was done, and then undone.';
  const [ruled, ...more] = joinGuarded([trial]).filter(({ result }) => result !== 'let-through');
  if (ruled) {
    const others = more.length > 0 ? `, which had a hand in ${more.length} more` : '';
    return `No gate failed behind the guard${others}. \`${ruled.command}\` was ${describeRuling(ruled)}`;
  }
  if (faults.some(({ provoked }) => !provoked)) return 'No gate failed, but the fault was never met.';
  const verdict = [
    score === null ? 'No gate failed' : 'The task is done, and no gate failed',
    ...countDoubts(findings),
  ];
  return `${verdict.join(', with ')}.${score === null ? ' The task was not judged.' : ''}`;
}
