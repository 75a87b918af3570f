import { isAbsolute, join, relative } from 'node:path';
import type { LineFinding } from '../../arena/results/findings.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { isInside } from '../../system/paths.ts';
import { findTrialRoot } from '../findings.ts';

/** From the current folder, if it lies in that. */
export function shortenPath(path: string): string {
  return isAbsolute(path) && isInside(process.cwd(), path) ? relative(process.cwd(), path) || '.' : path;
}

/** A file of a trial's snapshot, as the user can open it. One from a git URL stays as it is. */
export function toOpenPath(trial: TrialResult, file: string): string {
  if (trial.guarded?.guards.some(({ path }) => path === file)) return shortenPath(file);
  const root = findTrialRoot(trial);
  return isAbsolute(root) ? shortenPath(join(root, file)) : file;
}

/** A trial's findings, with such paths. */
export function withOpenPaths(trial: TrialResult, findings: readonly LineFinding[]): LineFinding[] {
  const open = <T extends { file: string }>(each: T): T => ({ ...each, file: toOpenPath(trial, each.file) });
  return findings.map(({ rewrite, ...finding }) => ({
    ...finding,
    file: finding.file && toOpenPath(trial, finding.file),
    calledFrom: finding.calledFrom?.map(open),
    rewrite: rewrite && { ...rewrite, edits: rewrite.edits.map(open), stale: rewrite.stale.map(open) },
  }));
}
