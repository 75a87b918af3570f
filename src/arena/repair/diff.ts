import { formatPatch, structuredPatch } from 'diff';
import { decodeForPatch, diffPaths, type PlainFile, type PlainFiles } from './patch.ts';

/** A patch in git's form, which `git apply` takes in the skill's folder. */
export function diffFiles(before: PlainFiles, after: PlainFiles, context = 3): string {
  return diffPaths(before, after)
    .map((path) => diffFile(path, before.get(path), after.get(path), context))
    .join('');
}

function diffFile(path: string, old: PlainFile | undefined, now: PlainFile | undefined, context: number): string {
  const text = (file: PlainFile | undefined): string => (file ? decodeForPatch(path, file.bytes) : '');
  const mode = (file: PlainFile | undefined): string => (file?.executable ? '100755' : '100644');
  const patch = structuredPatch(
    old ? `a/${path}` : '/dev/null',
    now ? `b/${path}` : '/dev/null',
    text(old),
    text(now),
    undefined,
    undefined,
    { context },
  );
  const sameMode = old && now && mode(old) === mode(now);
  const modes = sameMode ? {} : { ...(old && { oldMode: mode(old) }), ...(now && { newMode: mode(now) }) };
  return formatPatch({ ...patch, isGit: true, isCreate: !old, isDelete: !now, ...modes });
}
