import type { TreeChange } from '../../../system/frames/frame.ts';
import type { Plumbing } from '../../../system/frames/plumbing.ts';
import { squashed } from '../../judge/work.ts';
import type { FrameTaken } from '../../record/events.ts';

export type LostChange = NonNullable<FrameTaken['undone']>[number]['lost'][number];

/** Enough to show a person what happened. */
const MAX_FILES = 20;
const MAX_LINES = 20;

/** A line such as `}` or `else` turns up anywhere, and shows nothing. */
const DISTINCTIVE = /\w{3}.{5}|.{5}\w{3}/;

/**
 * The changes from `base` to `tip` that `heir` lacks. A file may have been renamed or edited since, so it goes by the
 * lines that were added. Undefined when git can't compare the commits.
 */
export async function findLostChanges(
  plumbing: Plumbing,
  { base, tip, heir }: Record<'base' | 'tip' | 'heir', string>,
): Promise<LostChange[] | undefined> {
  const since = await plumbing.compare(tip, heir);
  if (!since || since.length === 0) return since && [];
  const [made, unmade] = await Promise.all([plumbing.compare(base, tip), plumbing.compare(tip, base)]);
  if (!made || !unmade) return undefined;
  const [before, now] = [byPath(unmade), byPath(since)];
  const written = new Set(now.values());
  const touched = made.filter(({ path, object }) => now.has(path) && !(object && written.has(object)));
  if (touched.length === 0) return [];

  const lines = new Map<string | null | undefined, string[]>();
  const wanted = [...written, ...touched.flatMap(({ path, object }) => [object, before.get(path)])];
  for await (const [id, bytes] of plumbing.blobs([...new Set(wanted)].flatMap((id) => id ?? []))) {
    lines.set(id, bytes.includes(0) ? [] : bytes.toString().split('\n'));
  }
  const linesOf = (id: string | null | undefined): string[] => lines.get(id) ?? [];
  const surviving = new Set([...written].flatMap(linesOf).map(squashed));
  const lost = touched.flatMap(({ path, object }): LostChange[] => {
    const old = new Set(linesOf(before.get(path)).map(squashed));
    const fresh = linesOf(object).filter((line) => line.trim() && !old.has(squashed(line)));
    const distinctive = fresh.filter((line) => DISTINCTIVE.test(line));
    const added = distinctive.length > 0 ? distinctive : fresh;
    const gone = added.filter((line) => !surviving.has(squashed(line)));
    const isAsBefore = now.get(path) === before.get(path);
    const isLost = isAsBefore ? gone.length * 2 >= added.length : gone.length > 0 && gone.length === added.length;
    return isLost ? [{ path, lines: gone.slice(0, MAX_LINES), certain: isAsBefore || !before.get(path) }] : [];
  });
  return lost.sort((a, b) => Number(b.certain) - Number(a.certain)).slice(0, MAX_FILES);
}

function byPath(changes: readonly TreeChange[]): Map<string, string | null> {
  return new Map(changes.map(({ path, object }) => [path, object]));
}
