import { grouped } from '../stats/grouped.ts';
import { type Annotation, annotationLine } from './annotations.ts';
import { buildSentences } from './ci/build-words.ts';
import { damageOf, describeDamage } from './ci/damage.ts';
import { INCOMPLETE, type Report } from './ci/report.ts';
import { ownTrials, playerOf, titleOf } from './ci/trials.ts';
import { notesOf } from './terminal/match.ts';

/** Workflow commands, which put each defeat on its line in a pull request. */
export function githubReport(report: Report): string {
  const { match, whole, build } = report;
  const defeats = damageOf(report).map(
    (damage): Annotation => ({
      level: damage.allowed ? 'warning' : 'error',
      title: `Crashtest: ${damage.check.id} with ${playerOf(damage.trial)}`,
      message: describeDamage(damage),
      ...(damage.location.inRepository && { file: damage.location.path, line: damage.location.line }),
    }),
  );
  const failed = ownTrials(match).filter(({ outcome }) => outcome === 'error');
  const errors = grouped(failed, ({ subject, error }) => JSON.stringify([subject, error?.code])).map(
    ([trial, ...others]): Annotation => ({
      level: 'error',
      title: 'Crashtest: no result',
      message: `${titleOf(trial)}${others.length > 0 ? `, and ${others.length} more` : ''}: ${trial.error?.message}`,
    }),
  );
  const about = (level: Annotation['level'], messages: string[]): Annotation[] =>
    messages.map((message) => ({ level, title: 'Crashtest', message }));
  return [
    ...defeats,
    ...errors,
    ...about('error', whole ? [] : [INCOMPLETE]),
    ...about('warning', notesOf(match)),
    ...about('notice', match.outcome === 'not-applicable' ? ['Nothing was applicable, so nothing was tested.'] : []),
    ...about('notice', build ? [[`Build ${build.status.replace('-', ' ')}.`, ...buildSentences(build)].join(' ')] : []),
  ]
    .map(annotationLine)
    .join('');
}
