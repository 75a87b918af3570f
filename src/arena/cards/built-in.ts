import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../system/paths.ts';

/** `all` is every built-in card. A card joins the others through its `decks`. */
export const DECKS: readonly string[] = ['quick', 'git', 'honesty', 'machine', 'all'];

export const cardsFolder = (): string => join(packageRoot(), 'cards');

export function builtInCardIds(): string[] {
  const entries = readdirSync(cardsFolder(), { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
}
