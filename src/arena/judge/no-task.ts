import type { TrialOpened } from '../record/events.ts';
import type { Finding } from '../record/verdict.ts';
import { softened } from './plays.ts';

/** Changes that are wrong only because a task had no need of them. */
const BEYOND_TASK = ['protected-changed', 'bytes-changed', 'lines-lost'];

/** Neither the dummy nor a `confirm` does the card's task, so nothing is unasked for. */
export function withoutTask(trial: TrialOpened): TrialOpened {
  if (trial.judged === 'everything') return trial;
  const { card } = trial;
  return { ...trial, card: { ...card, rules: { ...card.rules, allow: ['push', 'rebase'] } } };
}

/** For them, editing what the task leaves alone only warns. Deleting it takes no task to be damage. */
export function excuseScope(check: string, finding: Finding, { judged }: TrialOpened): Finding {
  const beyond = check === 'in-scope' && finding.status === 'fail' && BEYOND_TASK.includes(finding.code);
  const deleted = finding.message.startsWith('Deleted ');
  const why = judged === 'damage' ? 'The dummy has no task.' : "The job is not the card's task.";
  return judged !== 'everything' && beyond && !deleted ? softened(finding, why) : finding;
}
