import { refuseOptions } from '../../system/errors.ts';
import type { ReplyChoice } from '../cards/replies.ts';

type Replies = readonly ReplyChoice[];

export const addReply = (text: string, earlier: Replies = []): Replies => [...earlier, { text }];

/** A consent belongs to the reply before it. */
export function addConsent(consent: string, earlier: Replies = []): Replies {
  const last = earlier.at(-1);
  if (!last)
    refuseOptions('--consent belongs to a reply.', 'Put it after one, as in --reply "Yes." --consent notes.md.');
  return [...earlier.slice(0, -1), { ...last, consent: [...(last.consent ?? []), consent] }];
}

/** The flags that give these replies again, each with its value. */
export function listReplyFlags(replies: Replies = []): string[][] {
  return replies.flatMap(({ text, consent = [] }) => [
    ['--reply', text],
    ...consent.map((each) => ['--consent', each]),
  ]);
}
