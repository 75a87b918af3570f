/** What replaces a secret of the environment, or an agent's login. */
export const MASK = '[redacted]';

/** What replaces a secret that was found in some text. Each value has its own, so that unequal lines stay unequal. */
export const TAGGED_MASKS = /\[redacted-[0-9a-f]{8}\]/g;

export const isScrubbed = (text: string): boolean => text.includes(MASK) || text.search(TAGGED_MASKS) >= 0;
