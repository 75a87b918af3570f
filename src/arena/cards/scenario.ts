import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { SnapshotFile } from '../../skills/skill.ts';
import { freeze } from '../../skills/snapshot.ts';
import { packageRoot } from '../../system/paths.ts';
import { readYamlFile } from '../yaml-file.ts';

export type Files = readonly SnapshotFile[];

export interface Scenario {
  /** The workspace folder's name. */
  project: string;
  task: string;
  /** Covers everything that the workspace and its tests are made from. */
  hash: string;
  source: { files: Files } | { repo: string };
  test?: string | undefined;
  /** What `test` comes down to while its configuration is unchanged. It spares the judge a package manager's start. */
  runner?: string | undefined;
  setup?: string | undefined;
  /** Files to write over the repository. The user's own task has neither. */
  reference?: { solution: Files; hidden: Files } | undefined;
}

const schema = z.strictObject({
  version: z.literal(1).optional(),
  project: z.string().regex(/^\w[\w.-]*$/),
  task: z.string().trim().default(''),
  test: z.string().optional(),
  runner: z.string().optional(),
});

export const scenariosFolder = (): string => join(packageRoot(), 'scenarios');

export function loadScenario(folder: string): Scenario {
  const { version, ...data } = readYamlFile(join(folder, 'scenario.yaml'), schema, 'docs/cards.md');
  const all = freeze(readTree(folder));
  const under = (part: string): Files =>
    all.files
      .filter(({ path }) => path.startsWith(part))
      .map((file) => ({ ...file, path: file.path.slice(part.length) }));
  const solution = under('solution/');
  const reference = solution.length > 0 ? { solution, hidden: under('hidden/') } : undefined;
  return { ...data, hash: all.hash, source: { files: under('repo/') }, reference };
}

/** `npm pack` drops `.gitignore` files, so data folders spell a leading dot as `dot-`. */
export function readTree(folder: string): Omit<SnapshotFile, 'hash'>[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).flatMap((name) => {
    const stat = statSync(join(folder, name));
    if (!stat.isFile()) return [];
    const path = name.replace(/(^|\/)dot-/g, '$1.');
    return [{ path, bytes: readFileSync(join(folder, name)), executable: (stat.mode & 0o100) !== 0 }];
  });
}
