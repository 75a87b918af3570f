import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../src/system/paths.ts';

/** The files under `src`, once for each match of `pattern` in them. */
export function sourcesMatching(pattern) {
  const root = join(packageRoot(), 'src');
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith('.ts'));
  return files.sort().flatMap((file) => [...readFileSync(join(root, file), 'utf8').matchAll(pattern)].map(() => file));
}
