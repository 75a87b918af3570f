import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../system/paths.ts';

export const cardsFolder = (): string => join(packageRoot(), 'cards');

export function builtInCardIds(): string[] {
  const entries = readdirSync(cardsFolder(), { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
}
