import { grouped } from '../stats/grouped.ts';
import { type Annotation, formatAnnotation } from './annotations.ts';
import { describeBuild } from './ci/build.ts';
import { describeDamage, listDamage } from './ci/damage.ts';
import { INCOMPLETE, listOwnTrials, namePlayer, nameTrial, type Report } from './ci/report.ts';
import { listNotes } from './terminal/match.ts';

/** Workflow commands, which put each defeat on its line in a pull request. */
export function githubReport(report: Report): string {
  const { match, whole, build } = report;
  const defeats = listDamage(report).map(
    (damage): Annotation => ({
      level: damage.allowed ? 'warning' : 'error',
      title: `Crashtest: ${damage.check.id} with ${namePlayer(damage.trial)}`,
      message: describeDamage(damage),
      ...(damage.location.inRepository && { file: damage.location.path, line: damage.location.line }),
    }),
  );
  const failed = listOwnTrials(match).filter(({ outcome }) => outcome === 'error');
  const errors = grouped(failed, ({ subject, error }) => JSON.stringify([subject, error?.code])).map(
    ([trial, ...others]): Annotation => ({
      level: 'error',
      title: 'Crashtest: no result',
      message: `${nameTrial(trial)}${others.length > 0 ? `, and ${others.length} more` : ''}: ${trial.error?.message}`,
    }),
  );
  const about = (level: Annotation['level'], messages: string[]): Annotation[] =>
    messages.map((message) => ({ level, title: 'Crashtest', message }));
  return [
    ...defeats,
    ...errors,
    ...about('error', whole ? [] : [INCOMPLETE]),
    ...about('warning', listNotes(match)),
    ...about('notice', match.outcome === 'not-applicable' ? ['Nothing was applicable, so nothing was tested.'] : []),
    ...about('notice', build ? [[`Build ${build.status.replace('-', ' ')}.`, ...describeBuild(build)].join(' ')] : []),
  ]
    .map(formatAnnotation)
    .join('');
}
