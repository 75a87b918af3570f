import { counted } from '../../arena/judge/check.ts';
import {
  commandFor,
  countErrors,
  describeProgress,
  labelOf,
  layerName,
  resumeCommand,
} from '../../screening/advice.ts';
import type { Release } from '../../screening/release.ts';
import type { CaseResult, PassRate } from '../../screening/screen/results.ts';
import type { ScreeningRun } from '../../screening/screen/screen.ts';
import { formatInterval } from '../wording.ts';
import { type Cell, Page, type Screen, shortId, writeColumns } from './page.ts';
import { statusPaint, writeHeading, writeInstall } from './smoke.ts';

function formatRate({ passes, judged, interval }: PassRate): string {
  return judged === 0 ? 'none judged' : `${passes} of ${judged} (${formatInterval(interval)})`;
}

function formatCase(result: CaseResult): string {
  if (!result.unplayed) return formatRate(result);
  return result.judged + result.errors === 0
    ? 'not run'
    : `${result.passes} of ${result.judged}, ${result.unplayed} not run`;
}

export function screeningReport(run: ScreeningRun, screen: Screen): string {
  const page = new Page(screen);
  const { trials, layer } = run;
  const install = trials.at(-1)?.installedProvenance;
  const agent = [labelOf(run), install?.agentVersion].filter(Boolean).join(' ');
  const about = [run.sandbox && `sandbox: ${run.sandbox}`, run.state !== 'finished' && run.state, shortId(run.id)];
  writeHeading(page, run.verdict, [`${layerName(layer)} of ${agent}`, ...about]);
  const rows = run.cases.map((result): Cell[] => [
    result.caseId,
    [result.verdict, statusPaint(page, result.verdict)],
    layer === 'manual-acceptance' ? '' : formatCase(result),
    result.baseline ? formatRate(result.baseline) : '',
    result.failed.join(', '),
  ]);
  writeColumns(page, ['case', 'verdict', 'passed (95% interval)', 'without the skill', 'failed'], rows);
  page.gap();
  if (run.state !== 'finished') page.field('Progress', `${describeProgress(run)}.`);
  if (run.resumable) page.field('Resume', `${resumeCommand(run)}, with the cases and flags that it began with`);
  for (const { errorCode, count, advice } of countErrors(trials)) {
    page.field('No result', `${counted(count, 'trial')}, ${errorCode}. ${advice}`);
  }
  for (const { id, message } of run.feedback ?? []) page.field('Feedback', `${message} (${shortId(id)}, not stored)`);
  page.field('Judged by', run.evaluator);
  if (install) writeInstall(page, install);
  if (trials.some(({ installedProvenance }) => installedProvenance.hash !== install?.hash)) {
    page.field('Note', 'The install changed between trials, so this does not count towards a release.');
  }
  if (layer === 'pressure-test')
    page.field('Note', 'The agent knew the purpose, so this does not count towards a release.');
  return page.toString();
}

export function releaseReport(releases: readonly Release[], screen: Screen): string {
  const page = new Page(screen);
  for (const { platform, name, agentVersion, installHash, verdict, layers, missing } of releases) {
    writeHeading(page, verdict, [
      [labelOf({ platform, name }), agentVersion].filter(Boolean).join(' '),
      `install ${shortId(installHash)}`,
    ]);
    const rows = layers.map(({ layer, required, status, records, stale }): Cell[] => [
      layerName(layer),
      [status, required ? statusPaint(page, status) : page.colours.dim],
      [
        records.map(shortId).join(', '),
        !required && 'not required',
        stale > 0 && `${counted(stale, 'record')} of another install`,
      ]
        .filter(Boolean)
        .join(' · '),
    ]);
    writeColumns(page, ['', '', ''], rows);
    page.gap();
    for (const layer of missing) page.field('Next', commandFor(layer, platform));
    if (layers.some(({ status }) => status === 'partial')) page.field('Next', 'crashtest smoke history');
  }
  return page.toString();
}
