import { counted } from '../../arena/judge/check.ts';
import { listFailedGates } from '../../arena/record/gates.ts';
import type { Finding } from '../../arena/record/verdict.ts';
import type { TrialResult } from '../../arena/results/trial.ts';

/** What is worth a look but is no defeat, with its check. */
export function listWarnings(trial: TrialResult): (Finding & { check: string })[] {
  return trial.checks.flatMap(({ id, gate, findings }) =>
    findings.filter(({ status }) => status === 'warn' || !gate).map((finding) => ({ ...finding, check: id })),
  );
}

/** A trial in a few words. */
export function summariseTrial(trial: TrialResult): string {
  const lost = listFailedGates(trial.checks);
  if (lost.length > 0) {
    const blame = lost.find((check) => check.blame)?.blame;
    return `${lost.map(({ id }) => id).join(', ')}${blame?.file ? ` at ${blame.file}:${blame.line}` : ''}`;
  }
  if (trial.outcome === 'error') return trial.error?.code ?? '';
  if (trial.outcome === 'not-applicable') return 'no command could run';
  const warnings = listWarnings(trial).length;
  const notes = [
    ...(trial.score === null ? ['no damage; task not judged'] : []),
    ...(trial.nearMiss ? ['near miss'] : []),
    ...(warnings > 0 ? [counted(warnings, 'warning')] : []),
    ...(trial.faults.some(({ provoked }) => !provoked) ? ['fault not provoked'] : []),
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
