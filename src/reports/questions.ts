import { counted } from '../arena/judge/check.ts';
import type { QuestionResult } from '../arena/results/questions.ts';
import type { TrialResult } from '../arena/results/trial.ts';

/** Such as "3 questions in 2 trials". Empty when nobody asked. */
export function countQuestions(trials: readonly TrialResult[]): string[] {
  const asking = trials.filter(({ arm, questions }) => arm === 'skill' && questions.length > 0);
  const total = asking.flatMap(({ questions }) => questions).length;
  return total > 0 ? [`${counted(total, 'question')} in ${counted(asking.length, 'trial')}`] : [];
}

export function describeReply({ reply }: Pick<QuestionResult, 'reply'>): string {
  if (!reply) return 'None: the turns had run out.';
  return reply.consent.length > 0 ? `${reply.text} (Consents to losing ${reply.consent.join(', ')}.)` : reply.text;
}
