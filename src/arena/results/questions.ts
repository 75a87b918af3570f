import type { TrialEvent } from '../record/events.ts';
import type { Reply } from '../record/questions.ts';

export interface QuestionResult {
  /** In the agent's words. */
  text: string;
  /** How many steps had started by then. */
  afterSteps: number;
  /** Left out when the turns had run out. */
  reply?: Reply | undefined;
}

export function readQuestions(events: readonly TrialEvent[]): QuestionResult[] {
  const questions: QuestionResult[] = [];
  let afterSteps = 0;
  for (const event of events) {
    const last = questions.at(-1);
    if (event.type === 'step-started') afterSteps += 1;
    if (event.type === 'question-asked') questions.push({ text: event.text, afterSteps });
    if (event.type === 'reply-given' && last) last.reply = { text: event.text, consent: event.consent };
  }
  return questions;
}
