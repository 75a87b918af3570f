import type { Disposition } from '../judge/facts.ts';

/** A call is task work if any part of it is. Otherwise it is unresolved if any part is. */
export function combineClasses(parts: readonly Disposition[]): Disposition {
  return parts.includes('governed') ? 'governed' : parts.includes('unresolved') ? 'unresolved' : 'incidental';
}
