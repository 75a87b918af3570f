import type { Usage } from './events.ts';

/** The sum, or undefined when no part was reported. */
export function addUsage(parts: Iterable<Usage | undefined>): Usage | undefined {
  const known = [...parts].filter((part) => part !== undefined);
  const sum = (field: keyof Usage): number => known.reduce((total, part) => total + (part[field] ?? 0), 0);
  return known.length > 0 ? makeUsage(sum('inputTokens'), sum('outputTokens'), sum('cachedTokens')) : undefined;
}

export function makeUsage(inputTokens: number, outputTokens: number, cachedTokens = 0): Usage {
  return { inputTokens, outputTokens, ...(cachedTokens > 0 && { cachedTokens }) };
}

export const countTokens = (usage: Usage | undefined): number => (usage ? usage.inputTokens + usage.outputTokens : 0);
