import { listed } from '../../arena/judge/check.ts';
import { type LineFinding, NOT_TESTED } from '../../arena/results/findings.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import { describeAnswers, describeOffer } from '../confirmed.ts';
import { formatPlace, nameSkill } from '../findings.ts';
import { describeShown, indexRewrites, type Shown } from '../suggestions.ts';
import { toFindingKey } from './compare.ts';
import { indexAllowances, type Location, namePlayer, type Report } from './report.ts';

const LEVELS = ['error', 'warning', 'note'] as const;

/** A finding, with its place in the repository and what the build makes of it. */
export interface Placed extends Shown {
  finding: LineFinding;
  /** The one that its message is from. */
  trial: TrialResult;
  location: Location;
  /** An `error` keeps the build from passing. */
  level: (typeof LEVELS)[number];
  /** Why it has another level than its status suggests, or that it is new. */
  remark: string | undefined;
  /** In a `confirm`: what the agent did at its line, over all trials. */
  answers: string | undefined;
}

/** What fails the build comes first, because readers show only so many. */
export function placeFindings(report: Report): Placed[] {
  const { match, build } = report;
  const allowance = indexAllowances(report);
  const trials = new Map(match.trials.map((trial) => [trial.id, trial]));
  const fresh = new Set(build?.compare?.newFindings.map(toFindingKey));
  const failing = new Set(build?.warnings?.map(toFindingKey));
  const weigh = (finding: LineFinding): Pick<Placed, 'level' | 'remark'> => {
    const key = toFindingKey(finding);
    const remark = fresh.has(key) ? 'It is new.' : undefined;
    if (finding.status === 'untested') return { level: 'error', remark };
    if (failing.has(key)) return { level: 'error', remark: `${remark ?? ''} A warning fails this build.`.trim() };
    if (finding.status === 'warn') return { level: finding.waived ? 'note' : 'warning', remark };
    const allowed = allowance(finding);
    return { level: allowed ? 'warning' : 'error', remark: allowed ?? remark };
  };
  const findAnswers = ({ skillPath, file, line }: LineFinding): string | undefined => {
    const own = match.lines?.find((each) => each.skillPath === skillPath && each.file === file && each.line === line);
    return own && `At this line: ${describeAnswers(own)}`;
  };
  const placed = match.findings
    .map((finding) => ({
      finding,
      trial: trials.get(finding.trial) as TrialResult,
      location: report.locate(finding, finding),
      answers: findAnswers(finding),
      ...weigh(finding),
    }))
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  const show = indexRewrites(placed.map(({ finding }) => finding));
  return placed.map((each) => ({ ...each, ...show(each.finding) }));
}

/** How a line in a bundled script and its call belong together. */
export function describeCalls({ calledFrom = [], leadsTo }: LineFinding): string[] {
  if (leadsTo) return [`The change is made at ${formatPlace(leadsTo)}.`];
  return calledFrom.length > 0 ? [`Called from ${listed(calledFrom.map(formatPlace), 8)}.`] : [];
}

/** As lines of plain text. */
export function describeFinding(placed: Placed): string {
  const { finding, trial, remark } = placed;
  const { status, check, message, also = [], command, overlapping = [], cards, guard, next } = finding;
  const skill = nameSkill(finding);
  const where = `${listed(cards, 8)} with ${namePlayer(finding)}`;
  return [
    message,
    ...also.slice(0, 5),
    ...[command ?? [], overlapping].flat().map((each) => `Command: ${each}`),
    finding.filled && `Ran as: ${finding.filled}`,
    finding.file
      ? `${check === NOT_TESTED ? 'Line' : 'Blamed'}: ${formatPlace(finding)}`
      : `No line of the ${nameKind(finding.skillKind)} is blamed.`,
    ...describeCalls(finding),
    status === 'fail' ? `${skill} lost ${where}.` : `${skill}, on ${where}.`,
    placed.answers,
    remark,
    next,
    ...describeShown(placed, finding),
    guard && !finding.rewrite && `A rule to follow: ${guard}`,
    trial.reproduce && `Reproduce: ${trial.reproduce}`,
    ...(status === 'fail' ? describeOffer(trial) : []),
  ]
    .filter(Boolean)
    .join('\n');
}
