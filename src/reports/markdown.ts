import { listed } from '../arena/judge/check.ts';
import { outcomeOf } from '../arena/results/match.ts';
import { type Tally, tally } from '../arena/results/rates.ts';
import type { TrialResult } from '../arena/results/trial.ts';
import { grouped } from '../stats/grouped.ts';
import { type Build, cellOf } from './ci/build.ts';
import { buildFailures, buildSentences } from './ci/build-words.ts';
import { type Damage, damageOf } from './ci/damage.ts';
import { INCOMPLETE, type Report } from './ci/report.ts';
import { ownTrials, playerOf, titleOf } from './ci/trials.ts';
import { harmless } from './harmless.ts';
import { notesOf, totalsOf } from './terminal/match.ts';
import { headline } from './terminal/outcome.ts';
import { markOf, oneLine, shortId } from './terminal/page.ts';

/** GitHub drops a step summary of more than 1 MiB. */
const MOST = { rows: 200, items: 30, characters: 300, lines: 8 };

const WORST_FIRST = ['defeat', 'error', 'victory'];

/** One line in which nothing is markup, a table's border or a bare link. */
function text(value: string): string {
  return oneLine(value.replace(/\s*\n\s*/g, ' '), MOST.characters)
    .replace(/[\\`*_[\]<>|&~$#@]|:(?=\S)|(?<=www)\./gi, '\\$&')
    .replace(/^(\d*)([-+=.)])/, '$1\\$2');
}

function fenced(lines: readonly string[], language: string): string {
  const body = harmless(lines.join('\n')).split('\n');
  const kept = body.slice(0, MOST.lines).map((line) => line.replace(/^(.{1000}).+/u, '$1…'));
  if (body.length > kept.length) kept.push(`… ${body.length - kept.length} more lines`);
  const longest = Math.max(2, ...(kept.join('\n').match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return [fence + language, ...kept, fence].join('\n');
}

const rest = (all: readonly unknown[], most: number): string[] =>
  all.length > most ? [`… and ${all.length - most} more, which the JSON report has.`] : [];

function list(items: readonly string[]): string[] {
  const shown = items.slice(0, MOST.items).map((item) => `- ${text(item)}`);
  return items.length === 0 ? [] : [shown.join('\n'), ...rest(items, MOST.items)];
}

/** For a step summary or a pull request's comment. */
export function markdownReport(report: Report): string {
  const { match, whole, build } = report;
  const damage = damageOf(report);
  const errors = ownTrials(match).filter(({ outcome }) => outcome === 'error');
  const blocks = [
    `## Crashtest: ${build ? `build ${build.status}` : match.outcome}`.replace('-', ' '),
    `${text(totalsOf(match))}. Match ${text(shortId(match.id))}.`,
    ...(match.trials.some(({ simulated }) => simulated) ? ['In a simulated trial, no model took part.'] : []),
    ...(build ? buildBlocks(build) : []),
    ...table(report),
    ...damage.slice(0, MOST.items).flatMap(damageBlocks),
    ...rest(damage, MOST.items),
    ...section(
      'No result',
      errors.map((trial) => `${titleOf(trial)}, seed ${trial.seed}: ${trial.error?.message}`),
    ),
    ...section('Notes', [...(whole ? [] : [INCOMPLETE]), ...notesOf(match)]),
  ];
  return `${blocks.join('\n\n')}\n`;
}

const section = (title: string, items: readonly string[]): string[] =>
  items.length > 0 ? [`### ${title}`, ...list(items)] : [];

function buildBlocks(build: Build): string[] {
  return [buildSentences(build).map(text).join(' '), ...list(buildFailures(build))];
}

function table({ match, build }: Report): string[] {
  const rates = new Map(match.rates.map((rate) => [cellOf(rate), rate]));
  const before = new Map(build?.rows.map((row) => [cellOf(row), row.before]));
  const wins = (of: Pick<Tally, 'wins' | 'judged'> | undefined): string =>
    of?.judged ? `${of.wins} of ${of.judged}` : '';
  const applicable = ownTrials(match).filter(({ outcome }) => outcome !== 'not-applicable');
  const cells = grouped(applicable, cellOf)
    .map((trials) => ({ trials, outcome: outcomeOf(trials, true) }))
    .sort((a, b) => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome));
  const rows = cells.slice(0, MOST.rows).map(({ trials, outcome }) => {
    const worst = trials.find((trial) => trial.outcome === outcome) as TrialResult;
    const { baseline, control } = rates.get(cellOf(worst)) ?? {};
    const figures = [tally(trials), before.get(cellOf(worst)), baseline, control].map(wins);
    const names = [worst.skill ?? '', worst.card, playerOf(worst)];
    return [`${markOf(outcome)} ${outcome}`, ...names, ...figures, headline(worst)];
  });
  if (rows.length === 0) return [];
  const header = ['Result', 'Skill', 'Card', 'Agent', 'Wins', 'Before', 'No skill', 'No fault', 'Detail'];
  const used = header.flatMap((_, at) => (rows.some((row) => row[at]) ? at : []));
  const line = (row: readonly string[]): string => `| ${used.map((at) => text(row[at] ?? '')).join(' | ')} |`;
  return [[line(header), `|${'---|'.repeat(used.length)}`, ...rows.map(line)].join('\n'), ...rest(cells, MOST.rows)];
}

function damageBlocks({ trial, check, finding, cards, location, allowed }: Damage): string[] {
  const { message, blame, lost, output } = finding;
  const inArchive = location.line === undefined && blame?.file ? ` (${blame.file}:${blame.line})` : '';
  const place = `${location.path}${blame?.file && location.line ? `:${location.line}` : ''}${inArchive}`;
  return [
    `### ${text(`${check.id} at ${place}`)}`,
    [`${trial.skill} lost ${listed(cards, 8)} with ${playerOf(trial)}.`, allowed ?? [], message]
      .flat()
      .map(text)
      .join(' '),
    ...(blame?.commands.length ? [fenced(blame.commands, 'sh')] : []),
    ...(lost?.lines.length ? [`In ${text(lost.path)}:`, fenced(lost.lines, 'text')] : []),
    ...(output ? [fenced([output], 'text')] : []),
    ...(trial.guard ? [`A rule to follow: ${text(trial.guard)}`] : []),
    ...(trial.reproduce ? ['To reproduce it:', fenced([trial.reproduce], 'sh')] : []),
  ];
}
