import type { MatchOptions } from '../../arena/match/options.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import { runMatch as play } from '../../arena/run.ts';
import { type Build, judgeBuild } from './build.ts';

/**
 * Puts skills through cards, stores the evidence and gives the verdicts. Throws a `CrashtestError` on bad input.
 * With `failOn: 'warning'` the result has a `build`, whose status says whether it passes.
 */
export async function runMatch(options: MatchOptions): Promise<MatchResult & { build?: Build }> {
  const match = await play(options);
  const build = judgeBuild(match, {}, match.state === 'finished' && !match.stopped);
  return build ? { ...match, build } : match;
}
