import { fileAt, type Moment, type Play } from './play.ts';

/** The folders that a path lies in, innermost first. */
export function listFolders(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index)).reverse();
}

/** Whether a path lies outside the working tree: in a linked worktree beside it, or among git's own files. */
export const isOutlying = (path: string): boolean => /^\.(\.|git)(\/|$)/.test(path);

/** Whether something that can't be read stands at a path, or in place of a folder above it. */
export function isUnreadable(play: Play, moment: Moment, path: string): boolean {
  return [path, ...listFolders(path)].some((each) => fileAt(play, moment, each)?.kind === 'other');
}

export const hasConflictMarkers = (text: string): boolean => /^<{7} /m.test(text) && /^>{7} /m.test(text);
