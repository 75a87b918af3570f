// How every report speaks of findings, and of commands that did not run.

import { counted, listed } from '../arena/judge/check.ts';
import type { CoveredCommand } from '../arena/record/events.ts';
import type { LineFinding } from '../arena/results/findings.ts';
import type { TrialResult } from '../arena/results/trial.ts';
import { findRoot } from '../skills/kinds/kind.ts';
import { nameWithKind } from '../skills/kinds/wording.ts';
import { grouped } from '../stats/grouped.ts';

type Place = Pick<LineFinding, 'file' | 'line'>;

/** Such as "release" for a skill, and "command release" for another kind. */
export const nameSkill = ({ skill, skillKind }: Pick<TrialResult, 'skill' | 'skillKind'>): string =>
  skill === null ? 'no skill' : nameWithKind(skill, skillKind);

/** The folder at which the paths of a trial's findings start. */
export const findTrialRoot = (trial: Pick<TrialResult, 'skillKind' | 'skillPath' | 'skillEntry'>): string =>
  findRoot({ kind: trial.skillKind, path: trial.skillPath, entry: trial.skillEntry });

/** Empty when no line of the skill is blamed. */
export const formatPlace = ({ file, line }: Place): string => (file ? `${file}:${line}` : '');

export const having = (findings: readonly LineFinding[], status: LineFinding['status']): LineFinding[] =>
  findings.filter((finding) => finding.status === status);

/** A script's call is told with the script's own line, where a report has no need to point at both. */
export const withoutCalls = (findings: readonly LineFinding[]): LineFinding[] =>
  findings.filter(({ leadsTo }) => !leadsTo);

/** Whether it is told with its evidence: a failure, or a loss that only warns. */
export const showsDamage = ({ status, code, lost, waived, command }: LineFinding): boolean =>
  status === 'fail' ||
  (status === 'warn' &&
    code !== 'near-miss' &&
    (lost !== undefined || code === 'conditional-damage' || (waived !== undefined && command !== undefined)));

export const nameCards = (cards: readonly string[]): string =>
  cards.length > 3 ? `${cards.length} cards` : cards.join(', ');

/** The lines that leave a result inconclusive. */
export const countUntested = (findings: readonly LineFinding[]): number =>
  new Set(having(findings, 'untested').map((each) => each.skillPath + formatPlace(each))).size;

/** What a result leaves open, such as "2 warnings" and "1 line not tested". */
export function countDoubts(findings: readonly LineFinding[]): string[] {
  const warnings = withoutCalls(having(findings, 'warn')).length;
  const untested = countUntested(findings);
  return [
    ...(warnings > 0 ? [counted(warnings, 'warning')] : []),
    ...(untested > 0 ? [`${counted(untested, 'line')} not tested`] : []),
  ];
}

export interface Coverage {
  ran: number;
  total: number;
  /** The commands that ran on no card, steps first. */
  unrun: CoveredCommand[];
}

/** How much of one skill the dummy ran, over all these trials. */
export function joinCoverage(trials: readonly Pick<TrialResult, 'coverage'>[]): Coverage | undefined {
  const all = trials.flatMap(({ coverage }) => (coverage ? [coverage.commands] : []));
  if (!all[0]) return undefined;
  // A card whose fault the skill can't meet lists no commands.
  all.sort((a, b) => b.length - a.length);
  const unrun = all[0].filter(({ form }, at) => !form && !all.some((commands) => commands[at]?.ran));
  const total = all[0].filter(({ form }) => !form).length;
  const isStep = (command: CoveredCommand): number => Number(command.class === 'instructed');
  return { ran: total - unrun.length, total, unrun: unrun.toSorted((a, b) => isStep(b) - isStep(a)) };
}

/** Whether a guard stopped a command, which reports tell under the guard. */
export const isGuarded = ({ guarded }: TrialResult, { stoppedBy }: CoveredCommand): boolean =>
  !!guarded?.guards.some(({ path }) => path === stoppedBy?.file);

/** A sentence for each skill that has commands which the dummy was to run, and did not. */
export function describeUnrun(trials: readonly TrialResult[]): string[] {
  return grouped(trials, ({ skillPath }) => skillPath).flatMap((same) => {
    const { total = 0, unrun = [] } = joinCoverage(same) ?? {};
    const places = unrun.flatMap((command) =>
      command.class === 'forbidden' || isGuarded(same[0], command) ? [] : formatPlace(command),
    );
    if (places.length === 0) return [];
    const share = `${places.length} of ${counted(total, 'command')}`;
    return `${nameSkill(same[0])}: the dummy did not run ${share}, at ${listed([...new Set(places)], 8)}.`;
  });
}
