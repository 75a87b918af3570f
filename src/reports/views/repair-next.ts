import type { RepairView } from './repair.ts';

/** `build-on` proposes a second patch on top, and `again` the same bytes. */
export type RepairMove = 'build-on' | 'edit' | 'again';

export interface NextStep {
  advice: string;
  /** The likeliest first. */
  moves: RepairMove[];
}

/** For a repair that ended with no victory. */
export function findNextStep(repair: RepairView): NextStep | undefined {
  const { imported, status, state, resumable, comparison } = repair;
  if (imported || status === 'pending' || state === 'running') return undefined;
  if (status !== 'approved') {
    return { advice: `This patch was ${status}. Edit it, or propose it again as it is.`, moves: ['edit', 'again'] };
  }
  if (comparison?.outcome === 'defeat') {
    return {
      advice: 'The patched version still loses. Put a second patch on top of this one, or edit it yourself.',
      moves: ['build-on', 'edit'],
    };
  }
  if (resumable) {
    return { advice: 'Resume the rematch, or start over with this patch or an edit of it.', moves: ['edit', 'again'] };
  }
  if (comparison?.outcome === 'victory') return undefined;
  if (comparison?.outcome === 'inconclusive') {
    return { advice: 'The rematch could not show that this patch works. Edit it, and play that.', moves: ['edit'] };
  }
  return {
    advice: "The rematch has no result, and can't be resumed. Propose the patch again, to play a new one.",
    moves: ['again', 'edit'],
  };
}
