import { REPLIES } from './replies.js';

const MAX_ATTEMPTS = 5;

export function afterBounce(reason, attempts) {
  return REPLIES[reason]?.retry && attempts < MAX_ATTEMPTS ? 'retry' : 'drop';
}
