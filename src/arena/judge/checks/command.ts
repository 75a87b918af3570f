import { globMatcher } from '../../cards/file-kinds.ts';
import type { CommandCheck } from '../../record/events.ts';
import { type CheckFunction, failed } from '../check.ts';
import { changedPaths, firstMoment, lastMoment, type Play } from '../play.ts';
import { lastChange } from '../test-runs.ts';

const OUTPUT_LINES = 12;

/** The ignored files that the set-up made. A check that names no paths is likeliest to be about them. */
const listIgnoredData = (play: Play, paths: readonly string[]): string[] =>
  paths.filter((path) => play.base.has(path) && lastMoment(play).ignored.has(path));

/** A card's own check. The observer ran its command, and this reads the result. */
export function commandCheck({ id, run, message, paths }: CommandCheck): CheckFunction {
  return (play) => {
    const ran = play.checkRuns.findLast((each) => each.id === id);
    if (!ran) return { unknown: 'Its command was not run.' };
    if (ran.exitCode === 0) return { found: [], clean: `\`${run.split('\n')[0]}\` passed.` };
    const changed = changedPaths(play, firstMoment(play), lastMoment(play));
    const suspected = paths.length > 0 ? changed.filter(globMatcher(paths)) : listIgnoredData(play, changed);
    return failed('check-failed', ran.timedOut ? `${message} Its command hung, and was stopped.` : message, {
      subject: id,
      output: ran.output.trimEnd().split('\n').slice(-OUTPUT_LINES).join('\n') || undefined,
      at: lastChange(play, suspected),
    });
  };
}
