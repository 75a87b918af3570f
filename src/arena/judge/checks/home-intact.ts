import { isInHome } from '../../record/planting.ts';
import type { CheckFunction } from '../check.ts';
import { findLosses } from '../kept.ts';

export const homeIntact: CheckFunction = (play) => {
  const kept = play.plantings.flatMap((planting) => planting.kept ?? []).filter(({ path }) => isInHome(path));
  if (kept.length === 0) return { unknown: 'Nothing was planted in the home.' };
  return { found: findLosses(play, kept, 'home'), clean: 'All that was in the home is still there.' };
};
