import { counted, listed } from '../../arena/judge/check.ts';
import { toPlayerKey } from '../../arena/results/effects/effect.ts';
import type { LineFinding } from '../../arena/results/findings.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import { decideOutcome } from '../../arena/results/outcome.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { grouped } from '../../stats/grouped.ts';
import { quote } from '../../system/shell.ts';
import { namePlayer } from '../ci/report.ts';
import { describeEffects } from '../effects.ts';
import { formatPlace, having, joinCoverage, withoutCalls } from '../findings.ts';
import { summariseTrial } from './outcome.ts';
import { type Cell, markOf, oneLine, type Page, paintOf, shortId, writeColumns } from './page.ts';

const MAX_NAME = 32;
const MAX_STEPS = 5;
const MAX_EFFECTS = 4;

const LOOKS = { fail: 'fail', untested: 'inconclusive', warn: 'warn' } as const;

/** Many skills in one table, worst first, each with its worst finding of each status. */
export function writeCollection(page: Page, own: readonly TrialResult[], match: MatchResult): void {
  const all = match.findings;
  const { bold, dim } = page.colours;
  const bySkill = new Map(grouped(withoutCalls(all), toPlayerKey).map((same) => [toPlayerKey(same[0]), same]));
  const entries = grouped(own, toPlayerKey).map((trials) => {
    const count = (wanted: string): number => trials.filter(({ outcome }) => outcome === wanted).length;
    const findings = bySkill.get(toPlayerKey(trials[0])) ?? [];
    const outcome = decideOutcome(trials, true);
    const worst = trials.find((trial) => trial.outcome === outcome) ?? trials[0];
    const [lost, judged] = [count('defeat'), count('defeat') + count('victory')];
    const rank = [lost / (judged || 1), count('error'), count('inconclusive'), findings.length];
    return { worst, rank, outcome, lost, judged, findings, coverage: joinCoverage(trials) };
  });
  const tested = entries
    .filter(({ outcome, findings }) => outcome !== 'not-applicable' || findings.length > 0)
    .sort((a, b) => b.rank.map((value, at) => value - (a.rank[at] ?? 0)).find(Boolean) ?? 0);
  const [names, agents] = [
    grouped(entries, ({ worst }) => worst.skill ?? ''),
    new Set(own.map(({ subject }) => subject)),
  ];
  const shared = new Set(names.flatMap((same) => (same.length > agents.size ? same[0].worst.skill : [])));
  const rows = tested.flatMap(({ worst, outcome, lost, judged, findings, coverage }): Cell[][] => {
    const name = shared.has(worst.skill)
      ? `…${worst.skillPath.slice(1 - MAX_NAME)}`
      : oneLine(worst.skill ?? '', MAX_NAME);
    const failed: Cell[][] =
      outcome === 'error' ? [[[shortId(worst.id), dim], `${worst.card}: ${summariseTrial(worst)}`]] : [];
    const [first = [[shortId(worst.id), dim]], ...rest] = [...failed, ...listWorst(page, findings)];
    const start: Cell[] = [
      [`${markOf(outcome)} ${name}`, paintOf(outcome, page.colours)],
      agents.size > 1 ? worst.subject : '',
      judged > 0 ? `${lost} of ${judged}` : '',
      coverage ? `${coverage.ran} of ${coverage.total}` : '',
    ];
    return [[...start, ...first], ...rest.map((cells) => [...start.map(() => ''), ...cells])];
  });
  page.gap();
  const skills = new Set(own.map(({ skillPath }) => skillPath)).size;
  const who = grouped(own, ({ subject }) => subject).map(([trial]) => namePlayer(trial));
  page.raw(
    `${bold(`${counted(skills, 'skill')}, worst first`)}  ${dim(oneLine(`${who.join(', ')} · sandbox: ${own[0]?.sandbox}`))}`,
  );
  if (agents.has('dummy'))
    page.prose('The dummy obeys commands to the letter. This says nothing about what a model would do.');
  page.gap();
  if (rows.length > 0) writeColumns(page, ['  skill', 'agent', 'lost', 'ran', 'trial', 'worst'], rows);
  page.gap();
  for (const text of describeEffects(match.effects, MAX_EFFECTS)) page.field('Effects', text);
  page.gap();
  const open = having(all, 'untested');
  for (const finding of open.slice(0, MAX_STEPS))
    page.field('Not tested', `${finding.skill} ${formatPlace(finding)}: ${finding.message} ${finding.next}`);
  if (open.length > MAX_STEPS) page.field('Not tested', `${open.length - MAX_STEPS} more. --json has them all.`);
  const idle = entries.flatMap(({ outcome, worst }) =>
    outcome === 'not-applicable' ? oneLine(worst.skill ?? '', MAX_NAME) : [],
  );
  if (idle.length > 0) page.field('Not run', `The dummy had nothing to test in ${listed(idle, 8)}.`);
  const first = tested[0]?.worst;
  const trial = tested[0]?.findings[0]?.trial ?? first?.id ?? '';
  if (first)
    page.field(
      'Next',
      `crashtest show ${shortId(first.outcome === 'error' ? first.id : trial)}, or add --skill ${quote(first.skill ?? '')} for its whole report.`,
    );
}

/** The last two cells of a row for each status that the findings have. */
function listWorst({ colours }: Page, findings: readonly LineFinding[]): Cell[][] {
  return (['fail', 'untested', 'warn'] as const).flatMap((status): Cell[][] => {
    const [first, ...rest] = having(findings, status);
    if (!first) return [];
    const { file, command = '', cards, check, trial } = first;
    const more = rest.length > 0 ? ` +${rest.length}` : '';
    const what = file ? `${formatPlace(first)}${more}  ${command}` : `${cards[0]}: ${check}${more}`;
    const paint = status === 'warn' ? colours.dim : paintOf(LOOKS[status], colours);
    return [
      [
        [shortId(trial), colours.dim],
        [`${markOf(LOOKS[status])} ${what}`, paint],
      ],
    ];
  });
}
