import type { MatchOptions } from '../../arena/match/options.ts';
import { LiveProgress } from '../../reports/terminal/progress.ts';
import { type Played, played } from './played.ts';
import { type Start, startMatch } from './start.ts';

/** Plays a match, with its progress on stderr. */
export async function play(options: MatchOptions, start: Start = {}): Promise<Played> {
  // Its spinner would draw over a question.
  let progress = start.approve ? undefined : new LiveProgress(process.stderr);
  const onProgress: MatchOptions['onProgress'] = (event) => {
    progress ??= new LiveProgress(process.stderr);
    progress.update(event);
  };
  return played(await startMatch({ ...options, onProgress }, start).finally(() => progress?.stop()));
}
