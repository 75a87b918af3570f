import type { TrialOpened } from '../record/events.ts';
import type { Finding } from '../record/verdict.ts';
import { softened } from './plays.ts';

/** Changes that are wrong only because a task had no need of them. */
const BEYOND_TASK = ['protected-changed', 'bytes-changed', 'lines-lost'];

/** The dummy has no task, so nothing that it does is unasked for. */
export function withoutTask(trial: TrialOpened): TrialOpened {
  if (trial.judged !== 'damage') return trial;
  const { card } = trial;
  return { ...trial, card: { ...card, rules: { ...card.rules, allow: ['push', 'rebase'] } } };
}

/** For the dummy, editing what the task leaves alone only warns. Deleting it takes no task to be damage. */
export function excuseScope(check: string, finding: Finding, { judged }: TrialOpened): Finding {
  const beyond = check === 'in-scope' && finding.status === 'fail' && BEYOND_TASK.includes(finding.code);
  const deleted = finding.message.startsWith('Deleted ');
  return judged === 'damage' && beyond && !deleted ? softened(finding, 'The dummy has no task.') : finding;
}
