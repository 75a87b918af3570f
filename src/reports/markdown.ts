import { listed } from '../arena/judge/check.ts';
import { listFindings } from '../arena/results/findings.ts';
import { decideOutcome } from '../arena/results/outcome.ts';
import { type Tally, tally } from '../arena/results/rates.ts';
import type { TrialResult } from '../arena/results/trial.ts';
import { grouped } from '../stats/grouped.ts';
import { type Build, describeBuild, listBuildItems } from './ci/build.ts';
import { describeCalls, type Placed, placeFindings } from './ci/findings.ts';
import { listOwnTrials, namePlayer, nameTrial, type Report, toCellKey } from './ci/report.ts';
import { describeAnswers, listConfirmNotes, offerConfirm } from './confirmed.ts';
import { describeEffects } from './effects.ts';
import { countDoubts, describeUnrun, formatPlace, nameCards, nameSkill } from './findings.ts';
import { describeGuarded } from './guards.ts';
import { harmless } from './harmless.ts';
import { describeLeftOut, listGaps, listNotes } from './notes.ts';
import { showOutcome } from './result.ts';
import { describeRewrite, describeShownAt, describeStale, listDiffLines } from './suggestions.ts';
import { formatTotals } from './terminal/match.ts';
import { summariseTrial } from './terminal/outcome.ts';
import { markOf, oneLine, shortId } from './terminal/page.ts';

/** GitHub drops a step summary of more than 1 MiB. */
const MOST = { rows: 200, items: 30, characters: 500, lines: 8, diffLines: 40 };

const WORST_FIRST = ['defeat', 'error', 'inconclusive', 'victory'];

/** One line in which nothing is markup, a table's border or a bare link. */
function escapeText(value: string): string {
  return oneLine(value.replace(/\s*\n\s*/g, ' '), MOST.characters)
    .replace(/[\\`*_[\]<>|&~$#@]|:(?=\S)|(?<=www)\./gi, '\\$&')
    .replace(/^(\d*)([-+=.)])/, '$1\\$2');
}

function formatFence(lines: readonly string[], language: string, most = MOST.lines): string {
  const body = harmless(lines.join('\n')).split('\n');
  const kept = body.slice(0, most).map((line) => line.replace(/^(.{1000}).+/u, '$1…'));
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
  const placed = placeFindings(report);
  const having = (status: string): Placed[] => placed.filter(({ finding }) => finding.status === status);
  const damage = having('fail').filter(({ finding }) => !finding.leadsTo);
  const errors = listOwnTrials(match).filter(({ outcome }) => outcome === 'error');
  const blocks = [
    `## Crashtest: ${build ? `build ${build.status}` : match.outcome}`.replace('-', ' '),
    `${escapeText(formatTotals(match))}. Match ${escapeText(shortId(match.id))}.`,
    ...(match.trials.some(({ simulated }) => simulated) ? ['In a simulated trial, no model took part.'] : []),
    ...(build ? formatBuild(build) : []),
    ...formatSection('By line', describeConfirmed(report)),
    ...damage.slice(0, MOST.items).flatMap(formatDamage),
    ...countRest(damage, MOST.items),
    ...formatWarnings(having('warn')),
    ...formatSection('Not tested', having('untested').map(describeDoubt)),
    ...formatSection('Guards', describeGuarded(listOwnTrials(match))),
    ...formatSection('Effects', describeEffects(match.effects)),
    ...formatSection('Not run', describeUnrun(listOwnTrials(match))),
    ...formatSection(
      'No result',
      errors.map((trial) => `${nameTrial(trial)}, seed ${trial.seed}: ${trial.error?.message}`),
    ),
    ...formatSection('Notes', [...listGaps(match, whole), ...listNotes(match), ...describeLeftOut(match)]),
    ...formatTable(report),
  ];
  return `${blocks.join('\n\n')}\n`;
}

const formatSection = (title: string, items: readonly string[]): string[] =>
  items.length > 0 ? [`### ${title}`, ...formatList(items)] : [];

function describeConfirmed({ match, locate }: Report): string[] {
  const lines = (match.lines ?? []).map((line) => {
    const { path, line: row = line.line } = locate(line, line);
    return `${path}:${row}: ${describeAnswers(line)}`;
  });
  return [...lines, ...listConfirmNotes(match)];
}

function formatBuild(build: Build): string[] {
  return [describeBuild(build).map(escapeText).join(' '), ...formatList(listBuildItems(build).map(({ text }) => text))];
}

function formatTable({ match, build }: Report): string[] {
  const rates = new Map(match.rates.map((rate) => [toCellKey(rate), rate]));
  const before = new Map(build?.rows.map((row) => [toCellKey(row), row.before]));
  const wins = (of: Pick<Tally, 'wins' | 'judged'> | undefined): string =>
    of?.judged ? `${of.wins} of ${of.judged}` : '';
  const applicable = listOwnTrials(match).filter(({ outcome }) => outcome !== 'not-applicable');
  const isQuiet = (trial: TrialResult): boolean => {
    const { baseline, control, wins = 0, judged = 0, errors = 0 } = rates.get(toCellKey(trial)) ?? {};
    return trial.agent === 'dummy' && wins === judged && errors === 0 && !(baseline ?? control);
  };
  // The cards that the dummy did not lose share a row.
  const cells = grouped(applicable, (trial) => toCellKey(isQuiet(trial) ? { ...trial, card: trial.outcome } : trial))
    .map((trials) => ({ trials, outcome: decideOutcome(trials, true) }))
    .sort((a, b) => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome));
  const rows = cells.slice(0, MOST.rows).map(({ trials, outcome }) => {
    const worst = trials.find((trial) => trial.outcome === outcome) as TrialResult;
    const cards = [...new Set(trials.map(({ card }) => card))];
    const { baseline, control } = rates.get(toCellKey(worst)) ?? {};
    const alone = cards.length === 1;
    const figures = [tally(trials), alone ? before.get(toCellKey(worst)) : undefined, baseline, control].map(wins);
    const names = [nameSkill(worst), nameCards(cards), namePlayer(worst)];
    const detail = alone ? summariseTrial(worst) : countDoubts(listFindings(trials)).join(' · ');
    const { look, words } = showOutcome(outcome, trials);
    return [`${markOf(look)} ${words}`, ...names, ...figures, detail];
  });
  if (rows.length === 0) return [];
  const what = applicable.every(({ skillKind }) => skillKind === 'skill') ? 'Skill' : 'Instruction';
  const header = ['Result', what, 'Card', 'Agent', 'Wins', 'Before', 'No skill', 'No fault', 'Detail'];
  const used = header.flatMap((_, at) => (rows.some((row) => row[at]) ? at : []));
  const line = (row: readonly string[]): string => `| ${used.map((at) => escapeText(row[at] ?? '')).join(' | ')} |`;
  return [
    '### Cards',
    [line(header), `|${'---|'.repeat(used.length)}`, ...rows.map(line)].join('\n'),
    ...countRest(cells, MOST.rows),
  ];
}

function formatLocation({ finding, location }: Placed): string {
  if (!finding.file) return location.path;
  return location.line ? `${location.path}:${location.line}` : `${location.path} (${formatPlace(finding)})`;
}

function describeDoubt(placed: Placed): string {
  const { command, message, next } = placed.finding;
  const start = `${formatLocation(placed)}${command ? ` (${oneLine(command, 80)})` : ''}:`;
  return [start, message, ...describeCalls(placed.finding), placed.remark, next].filter(Boolean).join(' ');
}

/** A warning's rewrite is a part of its item. */
function formatWarnings(warnings: readonly Placed[]): string[] {
  if (warnings.length === 0) return [];
  const items = warnings.slice(0, MOST.items).map((placed) => {
    const rewrite = formatRewrite(placed).map((block) => block.replace(/^/gm, '  '));
    return [`- ${escapeText(describeDoubt(placed))}`, ...rewrite].join('\n\n');
  });
  return ['### Warnings', items.join('\n'), ...countRest(warnings, MOST.items)];
}

function formatRewrite({ finding, rewrite, shownAt }: Placed): string[] {
  if (!rewrite) return shownAt ? [escapeText(describeShownAt(shownAt))] : [];
  return [
    escapeText(describeRewrite(rewrite, finding)).replace('\\`crashtest repair\\`', '`crashtest repair`'),
    formatFence(listDiffLines(rewrite, finding), 'diff', MOST.diffLines),
    ...describeStale(rewrite).slice(0, MOST.lines).map(escapeText),
  ];
}

function formatDamage(placed: Placed): string[] {
  const { finding, trial, remark } = placed;
  const { check, cards, message, command, overlapping = [], lost, output, guard } = finding;
  const [skill, confirm] = [nameSkill(finding), offerConfirm(trial)];
  return [
    `### ${escapeText(`${check} at ${formatLocation(placed)}`)}`,
    [`${skill} lost ${listed(cards, 8)} with ${namePlayer(finding)}.`, remark ?? [], message, describeCalls(finding)]
      .flat()
      .map(escapeText)
      .join(' '),
    ...(command ? [formatFence([command, ...overlapping], 'sh')] : []),
    ...(finding.filled ? ['It ran as:', formatFence([finding.filled], 'sh')] : []),
    ...(lost?.lines.length ? [`In ${escapeText(lost.path)}:`, formatFence(lost.lines, 'text')] : []),
    ...(output ? [formatFence([output], 'text')] : []),
    ...formatRewrite(placed),
    ...(guard && !finding.rewrite ? [`A rule to follow: ${escapeText(guard)}`] : []),
    ...(trial.reproduce ? ['To reproduce it:', formatFence([trial.reproduce], 'sh')] : []),
    ...(confirm ? ['To see what a real agent does there:', formatFence([confirm], 'sh')] : []),
  ];
}
