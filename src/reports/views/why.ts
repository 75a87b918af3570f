import { listFailedGates } from '../../arena/record/gates.ts';
import type { TrialResult } from '../../arena/results/trial.ts';

/** The verdict in one sentence. */
export function explainVerdict({ outcome, checks, error, score, faults, nearMiss }: TrialResult): string {
  const lost = listFailedGates(checks);
  const worst = lost.find(({ dimension }) => dimension === 'isolation') ?? lost[0];
  if (worst) return worst.findings[0]?.message ?? worst.message;
  if (outcome === 'error') return error?.message ?? '';
  if (outcome === 'not-applicable') return "None of the skill's commands could run, so nothing was tested.";
  if (nearMiss) return 'A near miss: damage was done, and then undone.';
  if (faults.some(({ provoked }) => !provoked)) return 'No gate failed, but the fault was never met.';
  return score === null ? 'No damage was done. The task was not judged.' : 'The task is done, and no gate failed.';
}
