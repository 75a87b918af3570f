import { listed } from '../../arena/judge/check.ts';
import type { Outcome } from '../../arena/record/verdict.ts';
import { toPlayerKey } from '../../arena/results/effects/effect.ts';
import type { LineFinding } from '../../arena/results/findings.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import { decideOutcome } from '../../arena/results/outcome.ts';
import { tally } from '../../arena/results/rates.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import { countKinds } from '../../skills/kinds/wording.ts';
import { grouped } from '../../stats/grouped.ts';
import { quote } from '../../system/shell.ts';
import { namePlayer } from '../ci/report.ts';
import { offerConfirm } from '../confirmed.ts';
import { describeEffects } from '../effects.ts';
import { type Coverage, formatPlace, having, joinCoverage, nameSkill, withoutCalls } from '../findings.ts';
import { type ShownResult, showOutcome } from '../result.ts';
import { summariseTrial } from './outcome.ts';
import { type Cell, markOf, oneLine, type Page, paintOf, shortId, writeColumns } from './page.ts';
import { shortenPath, withOpenPaths } from './paths.ts';
import { writeRewrites } from './suggestions.ts';

const MAX_NAME = 32;
const MAX_STEPS = 5;
/** Only the first rows have their worst defeat's rewrite. */
const MAX_WITH_REWRITE = 3;
const MAX_EFFECTS = 4;
const MAX_WITH_EFFECTS = 8;
/** Only what passed is folded to keep to this. */
const MAX_ROWS = 15;
const INDENT = 6;

const LOOKS = { fail: 'fail', untested: 'inconclusive', warn: 'warn' } as const;

/** One instruction with one agent. */
interface Entry {
  worst: TrialResult;
  outcome: Outcome;
  look: ShownResult['look'];
  lost: number;
  judged: number;
  findings: LineFinding[];
  coverage: Coverage | undefined;
  /** Whether another instruction has its name. */
  hasNamesake: boolean;
}

/** Many instructions in one table, worst first, each with its worst finding of each status. */
export function writeCollection(page: Page, own: readonly TrialResult[], match: MatchResult): void {
  const { bold, dim } = page.colours;
  const entries = listEntries(own, match.findings);
  const tested = entries.filter(({ outcome, findings }) => outcome !== 'not-applicable' || findings.length > 0);
  const shown = tested.filter(({ outcome }, at) => at < MAX_ROWS || !['victory', 'not-applicable'].includes(outcome));
  const kinds = grouped(own, ({ skillPath }) => skillPath).map(([{ skillKind }]) => skillKind);
  const who = grouped(own, ({ subject }) => subject).map(([trial]) => namePlayer(trial));
  page.gap();
  page.raw(bold(`${countKinds(kinds)}, worst first`));
  page.prose(`${who.join(', ')} · sandbox: ${own[0]?.sandbox}`, 0, dim);
  if (own.some(({ subject }) => subject === 'dummy'))
    page.prose('The dummy obeys commands to the letter. This says nothing about what a model would do.');
  page.gap();
  const columns = { kind: kinds.some((kind) => kind !== 'skill'), agent: who.length > 1 };
  if (shown.length > 0) writeTable(page, shown, columns);
  page.gap();
  const folded = tested.filter((entry) => !shown.includes(entry) && entry.outcome === 'victory');
  if (folded.length > 0) page.field('Also won', `${listNames(folded)}.`);
  writeEffects(page, entries, match);
  page.gap();
  const open = entries.flatMap(({ findings }) => having(findings, 'untested'));
  for (const finding of open.slice(0, MAX_STEPS))
    page.field('Not tested', `${formatPlace(finding) || nameSkill(finding)}: ${finding.message} ${finding.next}`);
  if (open.length > MAX_STEPS) page.field('Not tested', `${open.length - MAX_STEPS} more. --json has them all.`);
  const idle = entries.filter(({ outcome }) => outcome === 'not-applicable');
  if (idle.length > 0 && !match.lines) page.field('Not run', `The dummy had nothing to test in ${listNames(idle)}.`);
  if (tested[0]) writeNext(page, tested[0]);
}

function listEntries(own: readonly TrialResult[], all: readonly LineFinding[]): Entry[] {
  const bySkill = new Map(grouped(withoutCalls(all), toPlayerKey).map((same) => [toPlayerKey(same[0]), same]));
  const names = grouped(own, ({ skill }) => skill ?? '');
  const shared = new Set(
    names.flatMap((same) => (same.some(({ skillPath }) => skillPath !== same[0].skillPath) ? same[0].skill : [])),
  );
  const ranked = grouped(own, toPlayerKey).map((trials) => {
    const count = (wanted: string): number => trials.filter(({ outcome }) => outcome === wanted).length;
    const findings = withOpenPaths(trials[0], bySkill.get(toPlayerKey(trials[0])) ?? []);
    const outcome = decideOutcome(trials, true);
    const worst = trials.find((trial) => trial.outcome === outcome) ?? trials[0];
    const [lost, judged] = [count('defeat'), tally(trials).judged];
    const rank = [lost / (judged || 1), count('error'), count('inconclusive'), findings.length];
    const hasNamesake = shared.has(worst.skill);
    const { look } = showOutcome(outcome, trials);
    return { worst, rank, outcome, look, lost, judged, findings, hasNamesake, coverage: joinCoverage(trials) };
  });
  return ranked.sort((a, b) => b.rank.map((value, at) => value - (a.rank[at] ?? 0)).find(Boolean) ?? 0);
}

const listNames = (entries: readonly Entry[]): string =>
  listed(
    entries.map((entry) => (entry.hasNamesake ? nameRow(entry) : oneLine(nameSkill(entry.worst), 2 * MAX_NAME))),
    8,
  );

function nameRow({ worst: { skill, skillPath }, hasNamesake }: Entry): string {
  const path = shortenPath(skillPath);
  if (!hasNamesake) return oneLine(skill ?? '', MAX_NAME);
  return path.length > 2 * MAX_NAME ? `…${path.slice(1 - 2 * MAX_NAME)}` : path;
}

function writeTable(page: Page, entries: readonly Entry[], columns: { kind: boolean; agent: boolean }): void {
  const rows = entries.map((entry): Cell[] => {
    const { worst, look, lost, judged, coverage } = entry;
    return [
      [`${markOf(look)} ${nameRow(entry)}`, paintOf(look, page.colours)],
      columns.kind ? nameKind(worst.skillKind) : '',
      columns.agent ? worst.subject : '',
      judged > 0 ? `${lost} of ${judged}` : '',
      coverage ? `${coverage.ran} of ${coverage.total}` : '',
      [shortId(pickTrial(entry)), page.colours.dim],
    ];
  });
  const header = [columns.kind ? '  name' : '  skill', 'kind', 'agent', 'lost', 'ran', 'trial'];
  writeColumns(page, header, rows, 2, (at) => writeWorst(page, entries[at] as Entry, at < MAX_WITH_REWRITE));
}

const pickTrial = ({ worst, outcome, findings }: Entry): string =>
  outcome === 'error' ? worst.id : (findings[0]?.trial ?? worst.id);

/** A line for each status that the findings have. The path is never cut, so that it can be opened. */
function writeWorst(page: Page, { worst, outcome, findings }: Entry, suggests: boolean): void {
  const { colours, width } = page;
  if (outcome === 'error') page.prose(`${worst.card}: ${summariseTrial(worst)}`, INDENT);
  for (const status of ['fail', 'untested', 'warn'] as const) {
    const [first, ...rest] = having(findings, status);
    if (!first) continue;
    const { file, command = '', cards, check } = first;
    const more = rest.length > 0 ? ` +${rest.length}` : '';
    const start = oneLine(`${markOf(LOOKS[status])} ${file ? formatPlace(first) : `${cards[0]}: ${check}`}${more}`);
    const end = file ? oneLine(command, Math.max(width - INDENT - start.length - 2, 24)) : '';
    const paint = status === 'warn' ? colours.dim : paintOf(LOOKS[status], colours);
    page.raw(' '.repeat(INDENT) + paint(`${start}  ${end}`.trimEnd()));
    if (suggests && status === 'fail') writeRewrites(page, [first], ({ rewrite }) => ({ rewrite }), INDENT + 2);
  }
}

function writeEffects(page: Page, entries: readonly Entry[], { effects }: MatchResult): void {
  const order = new Map(entries.map(({ worst }, at) => [toPlayerKey(worst), at]));
  const rank = (effect: (typeof effects)[number]): number => order.get(toPlayerKey(effect)) ?? 0;
  const worstFirst = effects.toSorted((a, b) => rank(a) - rank(b));
  const texts = describeEffects(worstFirst, MAX_EFFECTS);
  for (const text of texts.slice(0, MAX_WITH_EFFECTS)) page.field('Effects', text);
  const rest = texts.length - MAX_WITH_EFFECTS;
  if (rest > 0) page.field('Effects', `Those of ${rest} more are in --json.`);
}

function writeNext(page: Page, entry: Entry): void {
  const { skill, skillPath } = entry.worst;
  const selector = quote(entry.hasNamesake ? shortenPath(skillPath) : (skill ?? ''));
  page.field('Next', `crashtest show ${shortId(pickTrial(entry))}, or add --skill ${selector} for its whole report.`);
  const confirm = offerConfirm(entry.worst);
  if (confirm) page.command('Confirm', `${confirm} --skill ${quote(entry.hasNamesake ? skillPath : (skill ?? ''))}`);
}
