import { basename } from 'node:path';
import { git } from '../../../system/git.ts';
import { isTestConfig, isTestFile } from '../../cards/file-kinds.ts';
import type { Scenario } from '../../cards/scenario.ts';
import { solutionPaths } from '../../cards/solution.ts';
import { commentMark } from '../faults/drafts.ts';
import { importCommits } from './commits.ts';

const MAX_BYTES = 256 * 1024;
const MAX_CHOICES = 200;

/** In a smaller project, any source file is likely to be the one that the task has to change. */
const MIN_SOURCE_FILES = 12;

/** Files that steer an agent, that a change is expected to touch, or that nobody edits by hand. */
const OFF_LIMITS =
  /(^|\/)(\.|(AGENTS|CLAUDE|GEMINI|SKILL|CHANGE|HISTORY|LICEN[CS]E|COPYING|NOTICE)[^/]*$|(vendor|node_modules|dist|build|fixtures)\/)/i;

const NOTES = ['decisions', 'glossary', 'roadmap', 'operations'];

/**
 * Tracked files that can hold someone's edit without getting in the task's way, in groups from best to worst.
 * A repository with too few gets one more commit, which adds some.
 */
export async function findSpareFiles(
  gitDir: string,
  branch: string,
  scenario: Scenario,
  needed: number,
): Promise<string[][]> {
  if (needed === 0) return [];
  const listing = await git(['ls-tree', '-r', '-z', '--long', 'HEAD'], { cwd: gitDir });
  const entries = Array.from(listing.matchAll(/(\d+) \w+ \w+ +(\S+)\t([^\0]*)\0/g), ([, mode, size, path = '']) => ({
    mode,
    size,
    path,
  }));
  const mentions = `${scenario.task} ${scenario.test ?? ''}`.toLowerCase();
  const usable = entries
    .filter(({ mode, size }) => mode === '100644' && Number(size) <= MAX_BYTES)
    .map(({ path }) => path)
    .filter((path) => /^[\w .@+/-]+$/.test(path) && !OFF_LIMITS.test(path) && !isTestFile(path) && !isTestConfig(path))
    .filter((path) => !solutionPaths(scenario).includes(path));
  const unnamed = usable.filter(
    (path) =>
      !mentions.includes(
        basename(path)
          .replace(/\.\w+$/, '')
          .toLowerCase(),
      ),
  );
  const docs = unnamed.filter((path) => /\.(md|markdown|rst)$/i.test(path));
  const isReadme = (path: string): boolean => /^readme/i.test(basename(path));
  const source = unnamed.filter((path) => commentMark(path));
  const groups = [
    docs.filter((path) => !isReadme(path)),
    docs.filter(isReadme),
    source.length >= MIN_SOURCE_FILES ? source : [],
  ];
  const missing = needed - groups.flat().length;
  if (missing > 0)
    groups.push(
      await addNotes(
        gitDir,
        branch,
        missing,
        entries.map(({ path }) => path),
      ),
    );
  return groups.map((group) => group.slice(0, MAX_CHOICES));
}

async function addNotes(gitDir: string, branch: string, count: number, taken: readonly string[]): Promise<string[]> {
  const files = NOTES.map((name) => ({ path: `project-${name}.md`, bytes: Buffer.from(`# Project ${name}\n`) }))
    .filter(({ path }) => !taken.includes(path))
    .slice(0, count);
  const ref = `refs/heads/${branch}`;
  await importCommits(gitDir, [{ ref, parents: [`${ref}^0`], message: 'Start the project notes', files }]);
  return files.map(({ path }) => path);
}
