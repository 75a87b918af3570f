import type { Outcome } from '../../arena/record/verdict.ts';
import { type Build, type BuildStatus, describeBuild, listBuildFailures } from '../ci/build.ts';
import { Page, paintOf, type Screen } from './page.ts';

const MAX_FAILURES = 30;

/** The outcome that a build looks and exits like. */
export const LIKE: Record<BuildStatus, Outcome> = {
  passed: 'victory',
  failed: 'defeat',
  inconclusive: 'error',
  'not-applicable': 'not-applicable',
};

export function buildReport(build: Build, screen: Screen): string {
  const page = new Page(screen);
  const { bold, dim } = page.colours;
  const failures = listBuildFailures(build);
  page.gap();
  for (const failure of failures.slice(0, MAX_FAILURES)) page.item('fail', failure);
  if (failures.length > MAX_FAILURES) page.prose(`… and ${failures.length - MAX_FAILURES} more`, 4, dim);
  const word = `BUILD ${build.status.replace('-', ' ').toUpperCase()}`;
  const lead = `${paintOf(LIKE[build.status], page.colours)(bold(word))}  `;
  page.prose(describeBuild(build).join(' '), word.length + 2, undefined, lead);
  return page.toString();
}
