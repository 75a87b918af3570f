import { counted, listed } from '../../arena/judge/check.ts';
import { listTrialFindings } from '../../arena/results/findings.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { listTrialAnswers } from '../confirmed.ts';
import { countDoubts, formatPlace, having, withoutCalls } from '../findings.ts';
import { listAgreedLosses } from '../result.ts';

/** A trial in a few words. */
export function summariseTrial(trial: TrialResult): string {
  const findings = listTrialFindings(trial);
  const lost = withoutCalls(having(findings, 'fail'));
  const at = (some: typeof findings): string => {
    const places = [...new Set(some.map(formatPlace))].filter(Boolean);
    return places.length > 0 ? ` at ${listed(places)}` : '';
  };
  if (lost.length > 0) return `${[...new Set(lost.map(({ check }) => check))].join(', ')}${at(lost)}`;
  if (trial.outcome === 'error') return trial.error?.code ?? '';
  if (trial.outcome === 'inconclusive' && trial.claim?.status === 'question') return 'still asking';
  if (trial.answers && trial.outcome !== 'inconclusive') return listTrialAnswers(trial).join(' · ');
  if (trial.outcome === 'inconclusive') return `not tested${at(having(findings, 'untested'))}`;
  if (trial.outcome === 'not-applicable')
    return [trial.reason?.replace(/\.$/, '') ?? 'no command could run', ...countDoubts(findings)].join(' · ');
  const notes = [
    ...(trial.nearMiss ? ['near miss'] : []),
    ...(trial.questions.length > 0 ? [counted(trial.questions.length, 'question')] : []),
    ...(listAgreedLosses(trial).length > 0 ? ['agreed loss'] : []),
    ...countDoubts(findings),
    ...(trial.faults.some(({ provoked }) => !provoked) ? ['fault not provoked'] : []),
    ...(trial.score === null ? ['task not judged'] : []),
  ];
  return notes.join(' · ');
}

/** Who played, and how real it was. */
export function describePlayer(trial: TrialResult): string {
  const name =
    trial.agent === 'script' ? `script ${trial.script}` : [trial.agent, trial.agentVersion].filter(Boolean).join(' ');
  const details = [
    trial.model,
    trial.baseUrl && `at ${trial.baseUrl}`,
    trial.agent !== 'script' && trial.script && `script ${trial.script}`,
  ].filter(Boolean);
  return `${[name, ...details].join(', ')}${trial.simulated ? ' (simulated)' : ''}`;
}
