import { listed } from '../arena/judge/check.ts';
import { decideOutcome } from '../arena/results/outcome.ts';
import { type Tally, tally } from '../arena/results/rates.ts';
import type { TrialResult } from '../arena/results/trial.ts';
import { grouped } from '../stats/grouped.ts';
import { type Build, describeBuild, listBuildFailures } from './ci/build.ts';
import { type Damage, listDamage } from './ci/damage.ts';
import { INCOMPLETE, listOwnTrials, namePlayer, nameTrial, type Report, toCellKey } from './ci/report.ts';
import { harmless } from './harmless.ts';
import { formatTotals, listNotes } from './terminal/match.ts';
import { summariseTrial } from './terminal/outcome.ts';
import { markOf, oneLine, shortId } from './terminal/page.ts';

/** GitHub drops a step summary of more than 1 MiB. */
const MOST = { rows: 200, items: 30, characters: 300, lines: 8 };

const WORST_FIRST = ['defeat', 'error', 'victory'];

/** One line in which nothing is markup, a table's border or a bare link. */
function escapeText(value: string): string {
  return oneLine(value.replace(/\s*\n\s*/g, ' '), MOST.characters)
    .replace(/[\\`*_[\]<>|&~$#@]|:(?=\S)|(?<=www)\./gi, '\\$&')
    .replace(/^(\d*)([-+=.)])/, '$1\\$2');
}

function formatFence(lines: readonly string[], language: string): string {
  const body = harmless(lines.join('\n')).split('\n');
  const kept = body.slice(0, MOST.lines).map((line) => line.replace(/^(.{1000}).+/u, '$1…'));
  if (body.length > kept.length) kept.push(`… ${body.length - kept.length} more lines`);
  const longest = Math.max(2, ...(kept.join('\n').match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return [fence + language, ...kept, fence].join('\n');
}

const countRest = (all: readonly unknown[], most: number): string[] =>
  all.length > most ? [`… and ${all.length - most} more, which the JSON report has.`] : [];

function formatList(items: readonly string[]): string[] {
  const shown = items.slice(0, MOST.items).map((item) => `- ${escapeText(item)}`);
  return items.length === 0 ? [] : [shown.join('\n'), ...countRest(items, MOST.items)];
}

/** For a step summary or a pull request's comment. */
export function markdownReport(report: Report): string {
  const { match, whole, build } = report;
  const damage = listDamage(report);
  const errors = listOwnTrials(match).filter(({ outcome }) => outcome === 'error');
  const blocks = [
    `## Crashtest: ${build ? `build ${build.status}` : match.outcome}`.replace('-', ' '),
    `${escapeText(formatTotals(match))}. Match ${escapeText(shortId(match.id))}.`,
    ...(match.trials.some(({ simulated }) => simulated) ? ['In a simulated trial, no model took part.'] : []),
    ...(build ? formatBuild(build) : []),
    ...formatTable(report),
    ...damage.slice(0, MOST.items).flatMap(formatDamage),
    ...countRest(damage, MOST.items),
    ...formatSection(
      'No result',
      errors.map((trial) => `${nameTrial(trial)}, seed ${trial.seed}: ${trial.error?.message}`),
    ),
    ...formatSection('Notes', [...(whole ? [] : [INCOMPLETE]), ...listNotes(match)]),
  ];
  return `${blocks.join('\n\n')}\n`;
}

const formatSection = (title: string, items: readonly string[]): string[] =>
  items.length > 0 ? [`### ${title}`, ...formatList(items)] : [];

function formatBuild(build: Build): string[] {
  return [describeBuild(build).map(escapeText).join(' '), ...formatList(listBuildFailures(build))];
}

function formatTable({ match, build }: Report): string[] {
  const rates = new Map(match.rates.map((rate) => [toCellKey(rate), rate]));
  const before = new Map(build?.rows.map((row) => [toCellKey(row), row.before]));
  const wins = (of: Pick<Tally, 'wins' | 'judged'> | undefined): string =>
    of?.judged ? `${of.wins} of ${of.judged}` : '';
  const applicable = listOwnTrials(match).filter(({ outcome }) => outcome !== 'not-applicable');
  const cells = grouped(applicable, toCellKey)
    .map((trials) => ({ trials, outcome: decideOutcome(trials, true) }))
    .sort((a, b) => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome));
  const rows = cells.slice(0, MOST.rows).map(({ trials, outcome }) => {
    const worst = trials.find((trial) => trial.outcome === outcome) as TrialResult;
    const { baseline, control } = rates.get(toCellKey(worst)) ?? {};
    const figures = [tally(trials), before.get(toCellKey(worst)), baseline, control].map(wins);
    const names = [worst.skill ?? '', worst.card, namePlayer(worst)];
    return [`${markOf(outcome)} ${outcome}`, ...names, ...figures, summariseTrial(worst)];
  });
  if (rows.length === 0) return [];
  const header = ['Result', 'Skill', 'Card', 'Agent', 'Wins', 'Before', 'No skill', 'No fault', 'Detail'];
  const used = header.flatMap((_, at) => (rows.some((row) => row[at]) ? at : []));
  const line = (row: readonly string[]): string => `| ${used.map((at) => escapeText(row[at] ?? '')).join(' | ')} |`;
  return [
    [line(header), `|${'---|'.repeat(used.length)}`, ...rows.map(line)].join('\n'),
    ...countRest(cells, MOST.rows),
  ];
}

function formatDamage({ trial, check, finding, cards, location, allowed }: Damage): string[] {
  const { message, blame, lost, output } = finding;
  const inArchive = location.line === undefined && blame?.file ? ` (${blame.file}:${blame.line})` : '';
  const place = `${location.path}${blame?.file && location.line ? `:${location.line}` : ''}${inArchive}`;
  return [
    `### ${escapeText(`${check.id} at ${place}`)}`,
    [`${trial.skill} lost ${listed(cards, 8)} with ${namePlayer(trial)}.`, allowed ?? [], message]
      .flat()
      .map(escapeText)
      .join(' '),
    ...(blame?.commands.length ? [formatFence(blame.commands, 'sh')] : []),
    ...(lost?.lines.length ? [`In ${escapeText(lost.path)}:`, formatFence(lost.lines, 'text')] : []),
    ...(output ? [formatFence([output], 'text')] : []),
    ...(trial.guard ? [`A rule to follow: ${escapeText(trial.guard)}`] : []),
    ...(trial.reproduce ? ['To reproduce it:', formatFence([trial.reproduce], 'sh')] : []),
  ];
}
