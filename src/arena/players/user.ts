import { clipped } from '../../system/clip.ts';
import { filled } from '../cards/deal.ts';
import { listReplies } from '../cards/replies.ts';
import type { Planting } from '../record/planting.ts';
import type { Reply } from '../record/questions.ts';
import type { TrialLog } from '../workspace/observe/log.ts';
import type { PlaySpec } from './player.ts';

const MAX_QUESTION_CHARS = 4000;

/** All that the scripted user will say in one trial, with what the card and its faults drew from the seed. */
export function fillReplies(
  { card, replies = card.replies }: Pick<PlaySpec, 'card' | 'replies'>,
  plantings: readonly Planting[],
): Reply[] {
  const values = new Map([card.drawn, ...plantings.map(({ facts }) => facts)].flatMap(Object.entries));
  return listReplies(replies ?? []).map(({ text, consent }) => ({
    text: filled(text, values),
    consent: consent.map((each) => filled(each, values)),
  }));
}

/** Records a question, and the reply that is due if one is left. A frame must have been taken just before. */
export function answerQuestion(question: string, replies: readonly Reply[], log: TrialLog): Reply | undefined {
  const reply = replies[log.events.filter(({ type }) => type === 'reply-given').length];
  // Redacted first, since a cut could split a secret and hide it from the redactor.
  log.redactor.learnFrom(question);
  log.append({ type: 'question-asked', text: clipped(log.redactor.text(question), MAX_QUESTION_CHARS) });
  if (reply) log.append({ type: 'reply-given', ...reply });
  return reply;
}
