import { counted, listed } from '../../arena/judge/check.ts';
import { listFailedGates } from '../../arena/record/gates.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { grouped } from '../../stats/grouped.ts';
import { quote } from '../../system/shell.ts';
import { namePlayer } from '../ci/report.ts';
import { listWarnings, summariseTrial } from './outcome.ts';
import { type Cell, markOf, oneLine, type Page, paintOf, shortId, writeColumns } from './page.ts';

const MAX_NAME = 32;

/** Many skills in one table, worst first. */
export function writeCollection(page: Page, trials: readonly TrialResult[]): void {
  const { bold, dim } = page.colours;
  const own = trials.filter(({ arm }) => arm === 'skill');
  const entries = grouped(own, ({ skillPath, subject }) => JSON.stringify([skillPath, subject])).map((all) => {
    const having = (outcome: string): TrialResult[] => all.filter((trial) => trial.outcome === outcome);
    const [defeats, errors, victories] = [having('defeat'), having('error'), having('victory')];
    const warned = victories.filter((trial) => listWarnings(trial).length > 0);
    const worst = defeats[0] ?? errors[0] ?? warned[0] ?? victories[0] ?? all[0];
    const rank = [defeats.length / (defeats.length + victories.length || 1), errors.length, warned.length];
    return { worst, rank, outcome: worst.outcome, lost: defeats.length, judged: defeats.length + victories.length };
  });
  const tested = entries
    .filter(({ outcome }) => outcome !== 'not-applicable')
    .sort((a, b) => b.rank.map((value, at) => value - (a.rank[at] ?? 0)).find(Boolean) ?? 0);
  const [names, agents] = [
    grouped(entries, ({ worst }) => worst.skill ?? ''),
    new Set(own.map(({ subject }) => subject)),
  ];
  const shared = new Set(names.flatMap((same) => (same.length > agents.size ? same[0].worst.skill : [])));
  const rows = tested.map(({ worst, outcome, lost, judged }): Cell[] => {
    const name = shared.has(worst.skill)
      ? `…${worst.skillPath.slice(1 - MAX_NAME)}`
      : oneLine(worst.skill ?? '', MAX_NAME);
    const blame = listFailedGates(worst.checks).find((check) => check.blame)?.blame;
    const why = blame?.file
      ? `${blame.file}:${blame.line}  ${blame.commands[0]}`
      : `${worst.card}: ${summariseTrial(worst)}`;
    return [
      [`${markOf(outcome)} ${name}`, paintOf(outcome, page.colours)],
      agents.size > 1 ? worst.subject : '',
      `${lost} of ${judged}`,
      [shortId(worst.id), dim],
      outcome !== 'victory' ? why : [listWarnings(worst).length > 0 ? why : '', dim],
    ];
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
  if (rows.length > 0) writeColumns(page, ['  skill', 'agent', 'lost', 'trial', 'worst'], rows);
  page.gap();
  const idle = entries.flatMap(({ outcome, worst }) =>
    outcome === 'not-applicable' ? oneLine(worst.skill ?? '', MAX_NAME) : [],
  );
  if (idle.length > 0) page.field('Not tested', `The dummy had nothing to run in ${listed(idle, 8)}.`);
  const first = tested[0]?.worst;
  if (first)
    page.field(
      'Next',
      `crashtest show ${shortId(first.id)}, or add --skill ${quote(first.skill ?? '')} for its whole report.`,
    );
}
