import { listed } from '../../arena/judge/check.ts';
import type { Check, Finding } from '../../arena/record/verdict.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { grouped } from '../../stats/grouped.ts';
import { indexAllowances, type Location, listLostChecks, listOwnTrials, namePlayer, type Report } from './report.ts';

/** One check that one line of a skill failed with one agent, however many cards and seeds showed it. */
export interface Damage {
  /** The first that showed it. */
  trial: TrialResult;
  check: Check;
  finding: Pick<Finding, 'message' | 'blame' | 'lost' | 'output'>;
  cards: string[];
  location: Location;
  /** Why the build lets it pass. */
  allowed: string | undefined;
}

/** Each failure in a trial. */
export function listFailures(trial: TrialResult): Pick<Damage, 'trial' | 'check' | 'finding'>[] {
  return listLostChecks(trial).flatMap((check) => {
    const findings = check.findings.filter(({ status }) => status === 'fail');
    return (findings.length > 0 ? findings : [check]).map((finding) => ({ trial, check, finding }));
  });
}

/** What fails the build comes first, because readers show only so many. */
export function listDamage(report: Report): Damage[] {
  const allowance = indexAllowances(report);
  return grouped(listOwnTrials(report.match).flatMap(listFailures), ({ trial, check, finding: { blame } }) =>
    JSON.stringify([trial.skillPath, trial.subject, check.id, blame?.file, blame?.line, allowance(trial)]),
  )
    .map((same) => ({
      ...same[0],
      cards: [...new Set(same.map(({ trial }) => trial.card))],
      location: report.locate(same[0].trial, same[0].finding.blame),
      allowed: allowance(same[0].trial),
    }))
    .sort((a, b) => Number(a.allowed !== undefined) - Number(b.allowed !== undefined));
}

/** As lines of plain text. */
export function describeDamage({ trial, finding: { message, blame }, cards, allowed }: Damage): string {
  return [
    message,
    ...(blame?.commands ?? []).map((command) => `Command: ${command}`),
    blame?.file ? `Blamed: ${blame.file}:${blame.line}` : 'No line of the skill is blamed.',
    `${trial.skill} lost ${listed(cards, 8)} with ${namePlayer(trial)}.`,
    allowed,
    trial.guard && `A rule to follow: ${trial.guard}`,
    trial.reproduce && `Reproduce: ${trial.reproduce}`,
  ]
    .filter(Boolean)
    .join('\n');
}
