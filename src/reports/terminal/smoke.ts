import { labelOf } from '../../screening/advice.ts';
import type { Provenance } from '../../screening/record.ts';
import type { SmokeHistory } from '../../screening/smoke/history.ts';
import type { SmokeResult } from '../../screening/smoke/results.ts';
import type { SmokeRun } from '../../screening/smoke/smoke.ts';
import { type Cell, oneLine, Page, type Paint, paintOf, type Screen, shortId, writeColumns } from './page.ts';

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
  page.field('Install', `${shortId(hash)}: ${Object.keys(parts).join(', ') || 'no settings, hooks or skills'}`);
  if (skill) page.field('Skill', `${skill.name}, snapshot ${shortId(skill.hash)}`);
  if (state)
    page.field('Installer', `${shortId(state.sourceHead)} (${state.sourceDirtyState}), at ${state.installedAt}`);
}

export function smokeReport(
  results: readonly (SmokeResult & Partial<SmokeRun['results'][number]>)[],
  screen: Screen,
): string {
  const page = new Page(screen);
  for (const result of results) {
    const { id, status, installedProvenance: install, history, retired } = result;
    const agent = [labelOf(result), install?.agentVersion].filter(Boolean).join(' ');
    writeHeading(page, status, [`smoke of ${agent}`, result.sandbox && `sandbox: ${result.sandbox}`, shortId(id)]);
    for (const { signal, status: seen } of result.signals) {
      const look = SIGNALS[seen];
      page.item(look, signal, look === 'pass' ? undefined : paintOf(look, page.colours));
    }
    page.gap();
    for (const { class: name, reasons, advice } of result.triage) {
      page.field('Reason', `${reasons.join(', ')} (${name})`);
      page.field('Next', advice);
    }
    for (const line of result.details ?? []) page.field('Log', line);
    if (result.logFile) page.field('From', `${result.logFile}, which does not count towards the history`);
    if (result.logFile && result.exitCode === null)
      page.field('Note', 'A log does not hold its exit code. Add --exit-code N.');
    if (result.agentCommand) page.field('Command', result.agentCommand);
    if (install) writeInstall(page, install);
    if (retired) page.field('Retired', retired.reason);
    if (history?.status === 'partial') writeOpen(page, history.open, 'partial: ');
  }
  return page.toString();
}

function writeOpen(page: Page, open: readonly string[], lead = ''): void {
  page.field('History', `${lead}${open.map(shortId).join(', ')} failed, and a later pass does not close that.`);
  page.field('Next', `crashtest smoke retire ${shortId(open[0] ?? '')} --reason TEXT`);
}

export function historyReport(histories: readonly SmokeHistory[], screen: Screen): string {
  if (histories.length === 0) return 'No smoke has run yet. Start with: crashtest smoke\n';
  const page = new Page(screen);
  for (const { status, open, runs, ...subject } of histories) {
    writeHeading(page, status, [labelOf(subject)]);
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
