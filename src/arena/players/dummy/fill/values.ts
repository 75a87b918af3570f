import type { Values } from '../../player.ts';

/** `<good-sha>`, `GOOD_SHA` and `{goodSha}` are one name. */
export function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

/** What the user gave for a placeholder or variable. */
export function findValue(values: Values | undefined, name: string): string | undefined {
  const key = keyOf(name);
  return Object.entries(values ?? {}).findLast(([given]) => keyOf(given) === key)?.[1];
}
