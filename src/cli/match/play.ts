import type { MatchOptions } from '../../arena/match/options.ts';
import { LiveProgress } from '../../reports/terminal/progress.ts';
import { type Played, played } from './played.ts';
import { type SpreadFlags, startMatch } from './start.ts';

/** Plays a match, with its progress on stderr. */
export async function play(options: MatchOptions, spread: SpreadFlags = {}): Promise<Played> {
  const progress = new LiveProgress(process.stderr);
  const onProgress = progress.update.bind(progress);
  return played(await startMatch({ ...options, onProgress }, spread).finally(() => progress.stop()));
}
