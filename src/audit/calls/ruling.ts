import type { Disposition } from '../judge/facts.ts';

/** One part that works makes the whole call work, and one in doubt puts the rest in doubt. */
export function strongest(parts: readonly Disposition[]): Disposition {
  return parts.includes('governed') ? 'governed' : parts.includes('unresolved') ? 'unresolved' : 'incidental';
}

export const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));
