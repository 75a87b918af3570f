import type { Provenance } from '../../screening/record.ts';
import type { SmokeHistory, SmokeResult } from '../../screening/smoke/results.ts';
import type { SmokeRun } from '../../screening/smoke/smoke.ts';
import { type Cell, writeColumns } from './columns.ts';
import { labelled } from './defeat.ts';
import { markOf, paintOf } from './outcome.ts';
import { oneLine, Page, type Paint, type Screen, shortId } from './page.ts';

const SIGNALS = { seen: 'pass', 'not-seen': 'fail', 'not-applicable': 'not-applicable' } as const;

export function statusPaint({ colours }: Page, status: string): Paint {
  return paintOf(status === 'pass' || status === 'fail' ? status : 'warn', colours);
}

export function writeHeading(page: Page, status: string, about: readonly (string | false | undefined)[]): void {
  const word = oneLine(status).toUpperCase();
  page.gap();
  page.prose(
    about.filter(Boolean).join(' · '),
    word.length + 2,
    undefined,
    `${statusPaint(page, status)(page.colours.bold(word))}  `,
  );
  page.gap();
}

export function writeInstall(page: Page, { hash, parts, skill, installState: state }: Provenance): void {
  labelled(page, 'Install', `${shortId(hash)}: ${Object.keys(parts).join(', ') || 'no settings, hooks or skills'}`);
  if (skill) labelled(page, 'Skill', `${skill.name}, snapshot ${shortId(skill.hash)}`);
  if (state)
    labelled(page, 'Installer', `${shortId(state.sourceHead)} (${state.sourceDirtyState}), at ${state.installedAt}`);
}

export function smokeReport(
  results: readonly (SmokeResult & Partial<SmokeRun['results'][number]>)[],
  screen: Screen,
): string {
  const page = new Page(screen);
  for (const result of results) {
    const { id, status, platform, installedProvenance: install, history, retired } = result;
    const agent = [platform, install?.agentVersion].filter(Boolean).join(' ');
    writeHeading(page, status, [`smoke of ${agent}`, result.sandbox && `sandbox: ${result.sandbox}`, shortId(id)]);
    for (const { signal, status: seen } of result.signals) {
      const look = SIGNALS[seen];
      page.prose(
        signal,
        4,
        look === 'pass' ? undefined : paintOf(look, page.colours),
        `  ${paintOf(look, page.colours)(markOf(look))} `,
      );
    }
    page.gap();
    for (const { class: name, reasons, advice } of result.triage) {
      labelled(page, 'Reason', `${reasons.join(', ')} (${name})`);
      labelled(page, 'Next', advice);
    }
    for (const line of result.details ?? []) labelled(page, 'Log', line);
    if (result.logFile) labelled(page, 'From', `${result.logFile}, which does not count towards the history`);
    if (result.logFile && result.exitCode === null)
      labelled(page, 'Note', 'A log does not hold its exit code. Add --exit-code N.');
    if (result.agentCommand) labelled(page, 'Command', result.agentCommand);
    if (install) writeInstall(page, install);
    if (retired) labelled(page, 'Retired', retired.reason);
    if (history?.status === 'partial') writeOpen(page, history.open, 'partial: ');
  }
  return page.toString();
}

function writeOpen(page: Page, open: readonly string[], lead = ''): void {
  labelled(page, 'History', `${lead}${open.map(shortId).join(', ')} failed, and a later pass does not close that.`);
  labelled(page, 'Next', `crashtest smoke retire ${shortId(open[0] ?? '')} --reason TEXT`);
}

export function historyReport(histories: readonly SmokeHistory[], screen: Screen): string {
  if (histories.length === 0) return 'No smoke has run yet. Start with: crashtest smoke\n';
  const page = new Page(screen);
  for (const { platform, status, open, runs } of histories) {
    writeHeading(page, status, [platform]);
    const shown = runs.filter(({ id }, at) => at < 20 || open.includes(id));
    const rows = shown.map((run): Cell[] => [
      shortId(run.id),
      `${run.createdAt.slice(0, 16).replace('T', ' ')}Z`,
      [run.status, statusPaint(page, run.status)],
      run.retired ? `retired: ${run.retired.reason}` : run.reasons.join(', '),
    ]);
    writeColumns(page, ['', '', '', ''], rows);
    if (open.length === 0) continue;
    page.gap();
    writeOpen(page, open);
  }
  return page.toString();
}
