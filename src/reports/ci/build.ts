import { counted, listed } from '../../arena/judge/check.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import { type Rate, tally } from '../../arena/results/rates.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { hasMask } from '../../evidence/bundle/withheld.ts';
import { grouped } from '../../stats/grouped.ts';
import { shortId } from '../terminal/page.ts';
import { listLostChecks, listOwnTrials, nameTrial, toCellKey } from './report.ts';

export interface BuildRules {
  /** From 0 to 1. */
  minRate?: number | undefined;
  compare?: MatchResult | undefined;
}

export type BuildStatus = 'passed' | 'failed' | 'inconclusive' | 'not-applicable';

type Wins = Pick<Rate, 'wins' | 'judged'>;

export type Cell = Pick<TrialResult, 'skill' | 'skillPath' | 'card' | 'subject' | 'simulated'>;

/** One skill on one card with one agent. */
export interface BuildRow extends Cell, Wins {
  /** In the match that it is compared with, if that judged it. */
  before?: Wins | undefined;
  failures: { code: 'below-min-rate' | 'new-defeat' | 'rate-fell'; message: string }[];
}

/** What `--min-rate` and `--compare` make of a match. It sets the exit code, and changes no verdict. */
export interface Build {
  status: BuildStatus;
  minRate?: number | undefined;
  /** `comparable` counts the rows that both matches judged. */
  compare?: { match: string; comparable: number } | undefined;
  rows: BuildRow[];
}

/** Two decimals, so that 2 of 3 is visibly below a minimum of 67%. */
export const exactPercent = (share: number): string => `${Number((100 * share).toFixed(2))}%`;

/** `whole` is false when some of the match's trials are missing. */
export function judgeBuild(match: MatchResult, { minRate, compare }: BuildRules, whole: boolean): Build {
  const own = listOwnTrials(match);
  const earlier = compare && indexCounterparts(compare);
  const rows = grouped(own, toCellKey).flatMap((trials): BuildRow[] => {
    const { skill, skillPath, card, subject, simulated } = trials[0];
    const { wins, judged } = tally(trials);
    if (judged === 0) return [];
    const theirs = earlier?.(trials[0]);
    const was = tally(theirs ?? []);
    const failures = theirs ? findRegressions(trials, theirs) : [];
    // A percentage that was divided by 100 may lie a hair above the same share.
    if (minRate !== undefined && wins / judged < minRate - 1e-9) {
      const message = `Its win rate of ${exactPercent(wins / judged)} is below ${exactPercent(minRate)}.`;
      failures.unshift({ code: 'below-min-rate', message });
    }
    const before = was.judged > 0 ? { wins: was.wins, judged: was.judged } : undefined;
    return [{ skill, skillPath, card, subject, simulated, wins, judged, before, failures }];
  });
  return {
    status: decideStatus(rows, own, whole),
    minRate,
    compare: compare && { match: compare.id, comparable: rows.filter(({ before }) => before).length },
    rows,
  };
}

function decideStatus(rows: readonly BuildRow[], trials: readonly TrialResult[], whole: boolean): BuildStatus {
  if (rows.some(({ failures }) => failures.length > 0)) return 'failed';
  if (!whole || trials.some(({ outcome }) => outcome === 'error')) return 'inconclusive';
  return trials.every(({ outcome }) => outcome === 'not-applicable') ? 'not-applicable' : 'passed';
}

/** Finds a trial's row in another match. Paths differ between machines, so they only tell apart skills of one name. */
function indexCounterparts(other: MatchResult): (trial: TrialResult) => TrialResult[] {
  const keyOf = ({ card, subject, simulated, script }: TrialResult): string =>
    JSON.stringify([card, subject, simulated, script]);
  const alike = new Map(grouped(listOwnTrials(other), keyOf).map((same) => [keyOf(same[0]), same]));
  return (trial) => {
    // A bundle may withhold a part of a name, such as the user's own. Only the same files then show the same skill.
    const namesakes = (alike.get(keyOf(trial)) ?? []).filter(
      ({ skill, skillHash }) =>
        skill === trial.skill || (skillHash === trial.skillHash && hasMask(`${skill} ${trial.skill}`)),
    );
    const parts = trial.skillPath.split('/').reverse();
    const likeness = ([{ skillPath }]: [TrialResult, ...TrialResult[]]): number => {
      const theirs = skillPath.split('/').reverse();
      return [...parts, null].findIndex((part, at) => part !== theirs[at]);
    };
    const copies = grouped(namesakes, ({ skillPath }) => skillPath);
    return copies.sort((a, b) => likeness(b) - likeness(a))[0] ?? [];
  };
}

function findRegressions(now: readonly TrialResult[], before: readonly TrialResult[]): BuildRow['failures'] {
  const lost = (trials: readonly TrialResult[]): string[] => trials.flatMap(listLostChecks).map(({ id }) => id);
  const known = new Set(lost(before));
  const fresh = [...new Set(lost(now))].filter((id) => !known.has(id));
  if (fresh.length > 0) {
    const why = tally(before).judged > 0 ? 'which it did not fail before' : 'and the bundle has no result for it';
    return [{ code: 'new-defeat', message: `It fails ${listed(fresh)}, ${why}.` }];
  }
  // Seeds differ in how hard they are, so a run of other seeds, such as a shard, is compared on those in common.
  const seeds = (trials: readonly TrialResult[]): Set<number> =>
    new Set(trials.flatMap((trial) => (tally([trial]).judged > 0 ? trial.seed : [])));
  const theirs = seeds(before);
  const shared = new Set([...seeds(now)].filter((seed) => theirs.has(seed)));
  const over = (trials: readonly TrialResult[]): Wins =>
    tally(trials.filter(({ seed }) => shared.size === 0 || shared.has(seed)));
  const [is, was] = [over(now), over(before)];
  if (is.wins * was.judged >= was.wins * is.judged) return [];
  const message = `Its wins fell from ${was.wins} of ${was.judged} to ${is.wins} of ${is.judged}${shared.size > 0 ? ' on the same seeds' : ''}.`;
  return [{ code: 'rate-fell', message }];
}

export const listBuildFailures = ({ rows }: Build): string[] =>
  rows.flatMap((row) => row.failures.map(({ message }) => `${nameTrial(row)}: ${message}`));

/** How a build did by each of its rules. */
export function describeBuild({ status, minRate, compare, rows }: Build): string[] {
  const failing = (...codes: string[]): number =>
    rows.filter(({ failures }) => failures.some(({ code }) => codes.includes(code))).length;
  const sentences = [];
  if (minRate !== undefined) {
    const reached = rows.length - failing('below-min-rate');
    sentences.push(`${reached} of ${counted(rows.length, 'win rate')} reached ${exactPercent(minRate)}.`);
  }
  if (compare?.comparable === 0) {
    sentences.push(
      `Nothing could be compared: match ${shortId(compare.match)} has no result for these skills, cards and agents. Any defeat counts as new.`,
    );
  } else if (compare) {
    const regressions = counted(failing('new-defeat', 'rate-fell'), 'regression');
    const added = rows.length - compare.comparable;
    const lacks = added > 0 ? `, which lacks ${added} of these ${rows.length} win rates` : '';
    sentences.push(`${regressions} since match ${shortId(compare.match)}${lacks}.`);
  }
  const allowed = rows.reduce((sum, { failures, wins, judged }) => sum + (failures[0] ? 0 : judged - wins), 0);
  if (allowed > 0) sentences.push(`${counted(allowed, 'defeat')} allowed.`);
  if (status === 'inconclusive') sentences.push('Some trials have no result.');
  return sentences;
}
