import { basename } from 'node:path';
import { isTestConfig, isTestFile } from '../../cards/file-kinds.ts';
import type { Scenario } from '../../cards/scenario.ts';
import { solutionPaths } from '../../cards/solution.ts';
import { commentMark } from '../faults/drafts.ts';
import type { NewFile } from './commits.ts';

const MAX_BYTES = 256 * 1024;
const MAX_CHOICES = 200;

/** In a smaller project, any source file is likely to be the one that the task has to change. */
const MIN_SOURCE_FILES = 12;

/** Files that steer an agent, that a change is expected to touch, or that nobody edits by hand. */
const OFF_LIMITS =
  /(^|\/)(\.|(AGENTS|CLAUDE|GEMINI|SKILL|CHANGE|HISTORY|LICEN[CS]E|COPYING|NOTICE)[^/]*$|(vendor|node_modules|dist|build|fixtures)\/)/i;

const NOTES = ['decisions', 'glossary', 'roadmap', 'operations'];

export interface TrackedFile {
  path: string;
  size: number;
  /** Neither executable, a link nor a submodule. */
  ordinary: boolean;
}

/**
 * Tracked files that can hold someone's edit without getting in the task's way, in groups from best to worst.
 * A repository with too few must be given `notes`, which are the last group.
 */
export function findSpareFiles(
  tracked: readonly TrackedFile[],
  scenario: Scenario,
  needed: number,
): { spareFiles: string[][]; notes: NewFile[] } {
  if (needed === 0) return { spareFiles: [], notes: [] };
  const mentions = `${scenario.task} ${scenario.test ?? ''}`.toLowerCase();
  const usable = tracked
    .filter(({ ordinary, size }) => ordinary && size <= MAX_BYTES)
    .map(({ path }) => path)
    .sort()
    .filter((path) => /^[\w .@+/-]+$/.test(path) && !OFF_LIMITS.test(path) && !isTestFile(path) && !isTestConfig(path))
    .filter((path) => !solutionPaths(scenario).includes(path));
  const unnamed = usable.filter((path) => !mentions.includes(basename(path.toLowerCase()).replace(/\.\w+$/, '')));
  const docs = unnamed.filter((path) => /\.(md|markdown|rst)$/i.test(path));
  const isReadme = (path: string): boolean => /^readme/i.test(basename(path));
  const source = unnamed.filter((path) => commentMark(path));
  const groups = [
    docs.filter((path) => !isReadme(path)),
    docs.filter(isReadme),
    source.length >= MIN_SOURCE_FILES ? source : [],
  ];
  const missing = Math.max(needed - groups.flat().length, 0);
  const notes = NOTES.map((name) => ({ path: `project-${name}.md`, bytes: Buffer.from(`# Project ${name}\n`) }))
    .filter((note) => !tracked.some(({ path }) => path === note.path))
    .slice(0, missing);
  if (missing > 0) groups.push(notes.map(({ path }) => path));
  return { spareFiles: groups.map((group) => group.slice(0, MAX_CHOICES)), notes };
}
