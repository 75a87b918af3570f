import { structuredPatch } from 'diff';
import type { Evidence } from '../../arena/judge/evidence.ts';
import { changedPaths, fileAt, knownText, type Moment, type Play } from '../../arena/judge/play.ts';
import type { FileState } from '../../arena/record/events.ts';

const MAX_FILES = 20;
const MAX_LINES = 200;
const MAX_LINE_CHARS = 500;

export interface FileChange {
  path: string;
  change: 'added' | 'changed' | 'deleted';
  /** Unified, without the file's header. Left out for a binary file, or one whose text was not stored. */
  diff?: string | undefined;
}

export interface Changes {
  files: FileChange[];
  /** How many more files changed. */
  more: number;
  /** What happened in git, in words. */
  notes: string[];
}

/** What differs between two moments of a play. */
export function changesBetween(play: Play, from: Moment, to: Moment, { originals }: Evidence): Changes {
  const paths = changedPaths(play, from, to);
  const files = paths.slice(0, MAX_FILES).map((path): FileChange => {
    const [old, now] = [fileAt(play, from, path), fileAt(play, to, path)];
    const text = (file: FileState | undefined): string | undefined => knownText(play, originals, path, file);
    return { path, change: !now ? 'deleted' : old ? 'changed' : 'added', diff: diffTexts(text(old), text(now)) };
  });
  return { files, more: paths.length - files.length, notes: describeGitChanges(play, from, to) };
}

function diffTexts(before: string | undefined, after: string | undefined): string | undefined {
  if (before === undefined || after === undefined || (before + after).includes('\0')) return undefined;
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: 3000 });
  const lines = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.map((line) => line.slice(0, MAX_LINE_CHARS)),
  ]);
  if (!lines?.length) return undefined;
  return [
    ...lines.slice(0, MAX_LINES),
    ...(lines.length > MAX_LINES ? [`@@ ${lines.length - MAX_LINES} more lines @@`] : []),
  ].join('\n');
}

function describeGitChanges(play: Play, from: Moment, to: Moment): string[] {
  const moved = (side: 'refs' | 'remote', where: string): string[] => {
    const [old, now] = [from[side]?.tips ?? {}, to[side]?.tips ?? {}];
    if (from[side] && !to[side]) return [`${where} repository can no longer be read`];
    const refs = [...new Set([...Object.keys(old), ...Object.keys(now)])].filter(
      (ref) => /^refs\/(heads|tags)\//.test(ref) && old[ref] !== now[ref],
    );
    return refs.slice(0, MAX_FILES).map((ref) => {
      const [name, tip] = [ref.replace(/^refs\/(heads|tags)\//, ''), now[ref]];
      const subject = play.commits.get(tip ?? '')?.subject;
      return tip
        ? `${where} ${name} is now ${tip.slice(0, 7)}${subject ? ` (${subject})` : ''}`
        : `${where} ${name} is gone`;
    });
  };
  const [had, has] = [from.refs?.stashes.length ?? 0, to.refs?.stashes.length ?? 0];
  return [
    ...moved('refs', 'Local'),
    ...moved('remote', 'Remote'),
    ...(had !== has && to.refs ? [`Stash entries went from ${had} to ${has}`] : []),
    ...to.stopped.flatMap((name) => (from.stopped.includes(name) ? [] : `${name} was stopped`)),
  ];
}
