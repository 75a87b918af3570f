import { counted } from '../../arena/judge/check.ts';
import { commandFor, faultsIn, layerName } from '../../screening/advice.ts';
import type { Release } from '../../screening/release.ts';
import type { PassRate } from '../../screening/screen/results.ts';
import type { ScreeningRun } from '../../screening/screen/screen.ts';
import { type Cell, writeColumns } from './columns.ts';
import { labelled } from './defeat.ts';
import { Page, type Screen, shortId } from './page.ts';
import { statusPaint, writeHeading, writeInstall } from './smoke.ts';

function figures({ passes, judged, interval }: PassRate): string {
  if (judged === 0) return 'none judged';
  return `${passes} of ${judged} (${Math.round(100 * interval.low)}% to ${Math.round(100 * interval.high)}%)`;
}

export function screeningReport(run: ScreeningRun, screen: Screen): string {
  const page = new Page(screen);
  const { trials, layer } = run;
  const install = trials.at(-1)?.installedProvenance;
  const agent = [run.platform, install?.agentVersion].filter(Boolean).join(' ');
  const about = [run.sandbox && `sandbox: ${run.sandbox}`, run.state !== 'finished' && run.state, shortId(run.id)];
  writeHeading(page, run.verdict, [`${layerName(layer)} of ${agent}`, ...about]);
  const rows = run.cases.map((result): Cell[] => [
    result.caseId,
    [result.verdict, statusPaint(page, result.verdict)],
    layer === 'manual-acceptance' ? '' : figures(result),
    result.baseline ? figures(result.baseline) : '',
    result.failed.join(', '),
  ]);
  writeColumns(page, ['case', 'verdict', 'passed (95% interval)', 'without the skill', 'failed'], rows);
  page.gap();
  for (const { fault, count, advice } of faultsIn(trials)) {
    labelled(page, 'No result', `${counted(count, 'trial')}, ${fault}. ${advice}`);
  }
  for (const { id, message } of run.feedback ?? [])
    labelled(page, 'Feedback', `${message} (${shortId(id)}, not stored)`);
  labelled(page, 'Judged by', run.evaluator);
  if (install) writeInstall(page, install);
  if (trials.some(({ installedProvenance }) => installedProvenance.hash !== install?.hash)) {
    labelled(page, 'Note', 'The install changed between trials, so this does not count towards a release.');
  }
  if (layer === 'pressure-test')
    labelled(page, 'Note', 'The agent knew the purpose, so this does not count towards a release.');
  return page.toString();
}

export function releaseReport(releases: readonly Release[], screen: Screen): string {
  const page = new Page(screen);
  for (const { platform, agentVersion, installHash, verdict, layers, missing } of releases) {
    writeHeading(page, verdict, [
      [platform, agentVersion].filter(Boolean).join(' '),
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
    for (const layer of missing) labelled(page, 'Next', commandFor(layer, platform));
    if (layers.some(({ status }) => status === 'partial')) labelled(page, 'Next', 'crashtest smoke history');
  }
  return page.toString();
}
