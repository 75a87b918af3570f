import { counted, listed } from '../../arena/judge/check.ts';
import type { RecordingResult, WindowResult } from '../../audit/judge/judge.ts';
import { OUTCOMES, type Status } from '../../audit/judge/status.ts';
import type { AuditResult } from '../../audit/record.ts';
import { basisOf, countsOf, messagesOf, skippedOf, tally, timelineOf, worstFirst } from '../views/audit.ts';
import { oneLine, Page, type Screen, shortId, writeColumns } from './page.ts';

const MAX_RECORDINGS = 10;
const MAX_WINDOWS = { alone: 50, amongMany: 2 };

const LOOKS = {
  pass: ['✓', 'green'],
  fail: ['✗', 'red'],
  inconclusive: ['?', 'yellow'],
  'not-applicable': ['-', 'dim'],
  boundary: ['┬', 'dim'],
  read: ['✓', 'green'],
  flawed: ['!', 'yellow'],
  doubt: ['?', 'yellow'],
  action: ['▸', 'cyan'],
  late: ['·', 'dim'],
} as const;

function formatBadge({ colours }: Page, status: Status): string {
  const [mark, colour] = LOOKS[OUTCOMES[status]];
  return colours[colour](colours.bold(`${mark} ${status}`));
}

function writeWindow(page: Page, window: WindowResult, title: string): void {
  const { colours } = page;
  page.gap();
  page.raw(`  ${formatBadge(page, window.status)}  ${colours.dim(title)}`);
  for (const message of messagesOf(window)) page.prose(message, 4);
  const moments = timelineOf(window);
  const width = String(moments.at(-1)?.row).length;
  for (const { row, kind, text } of moments) {
    const [mark, colour] = LOOKS[kind];
    const lead = `    ${colours.dim(`row ${String(row).padStart(width)}`)} ${colours[colour](mark)} `;
    page.prose(text, width + 11, undefined, lead);
  }
}

function writeRecording(page: Page, recording: RecordingResult, limit: number): void {
  const { path, format, rows, compactions, windows, oddRows, message } = recording;
  const { bold, dim } = page.colours;
  const boundaries = recording.errors.length > 0 ? [] : [counted(compactions, 'compaction')];
  page.gap();
  page.raw(bold(oneLine(path)));
  if (format !== 'unknown') page.prose([format, counted(rows, 'row'), ...boundaries].join(' · '), 2, dim);
  if (oddRows.length > 0)
    page.prose(`Odd rows: ${listed([...new Set(oddRows.map(({ row }) => String(row)))], 8)}`, 2, dim);
  if (!windows.some((window) => window.message === message)) {
    page.raw(`  ${formatBadge(page, recording.status)}`);
    page.prose(message, 4);
  }
  const shown = new Set(worstFirst(windows.filter(({ status }) => status !== 'NOT_APPLICABLE')).slice(0, limit));
  for (const [index, window] of windows.entries()) {
    if (shown.has(window)) writeWindow(page, window, `window ${index + 1} of ${windows.length}`);
  }
  if (shown.size === limit && windows.length > limit)
    page.prose(`… and ${counted(windows.length - limit, 'more window')}, which --json gives.`, 2, dim);
}

export function auditReport(audit: AuditResult, screen: Screen): string {
  const page = new Page(screen);
  const { dim } = page.colours;
  const { recordings, skills } = audit;
  const many = recordings.length > 1;
  const notable = many
    ? worstFirst(recordings).filter(({ status }) => OUTCOMES[status] !== 'not-applicable')
    : recordings;
  for (const recording of notable.slice(0, MAX_RECORDINGS))
    writeRecording(page, recording, many ? MAX_WINDOWS.amongMany : MAX_WINDOWS.alone);
  if (notable.length > MAX_RECORDINGS) {
    page.gap();
    const more = counted(notable.length - MAX_RECORDINGS, 'more recording');
    page.prose(`… and ${more}: crashtest show ${shortId(audit.id)} --json, or crashtest arcade`, 0, dim);
  }
  if (skills.length > (many ? 0 : 1)) {
    page.gap();
    const rows = skills.map(({ name, recordings: count, windows }) => [name, String(count), tally(windows)]);
    writeColumns(page, ['skill', 'recordings', 'windows'], rows, 0);
  }
  page.gap();
  const total = many ? `${counted(recordings.length, 'recording')}: ${tally(countsOf(recordings))}  ` : '';
  page.raw(`${formatBadge(page, audit.status)}  ${total}${dim(`audit ${shortId(audit.id)}`)}`);
  const skipped = skippedOf(audit);
  if (skipped) page.raw(dim(oneLine(skipped)));
  page.prose(basisOf(audit), 0, dim);
  if (audit.status === 'FAIL')
    page.prose(
      'Next: tell the agent, in AGENTS.md or CLAUDE.md, to re-read the skill whole and alone after a compaction.',
    );
  return page.toString();
}
