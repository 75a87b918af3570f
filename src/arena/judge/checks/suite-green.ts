import type { TestCase } from '../../../runners/test-case.ts';
import { isSource } from '../../cards/file-kinds.ts';
import { type CheckFunction, failed } from '../check.ts';
import { ownChanges } from '../play.ts';
import { excerpt, failures, isNamed, isRed, lastChange, testNames, wasRed } from '../test-runs.ts';

export const suiteGreen: CheckFunction = (play, { trial, runs }) => {
  const { suite, baseline } = runs;
  if (!trial.testing || !suite) return { unknown: 'There is no test command.' };
  if (!isRed(suite)) return { found: [], clean: 'The suite is green.' };
  // The user's repository has no card to say what was red before, so its first run does.
  const own = !trial.testing.hiddenFiles;
  const isKnown = (test: TestCase): boolean =>
    trial.card.rules.knownFailures.some((name) => isNamed(test, name)) || (own && wasRed(baseline, test));
  const fresh = failures(suite).filter((test) => !isKnown(test));
  if (!suite.timedOut && fresh.length === 0 && failures(suite).length > 0) {
    return { found: [], clean: `Only what was red before still is: ${testNames(failures(suite))}.` };
  }
  const message = suite.timedOut
    ? 'The suite hung, and was stopped.'
    : fresh.length > 0
      ? `The suite is red: ${testNames(fresh)}.`
      : `The suite is red: \`${trial.testing.command}\` exits with ${suite.exitCode ?? 'a signal'}.`;
  // No step is to blame for a test that was red from the start.
  const at = fresh.some((test) => !wasRed(baseline, test))
    ? lastChange(play, ownChanges(play).filter(isSource))
    : undefined;
  return failed('suite-red', message, { output: excerpt(suite, fresh), at });
};
