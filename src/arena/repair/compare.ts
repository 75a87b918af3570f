import { allOf, lastOf } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import { grouped } from '../../stats/grouped.ts';
import { isOlder, readRulesVersion } from '../judge/rejudge.ts';
import { TRIAL_RECORD } from '../record/events.ts';
import { MATCH_RECORD } from '../record/match.ts';
import type { Outcome } from '../record/verdict.ts';
import { rejudgeEvents } from '../results/todays-rules.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import type { RecordReader } from './changed-steps.ts';
import { compareRuns, type RunComparison, type Standing } from './compare-runs.ts';
import { checkLineage, type LineageItem, type Played } from './lineage.ts';
import { comparePair, type Pair } from './pair.ts';
import { PATCHED_ROUNDS, REPAIR_RECORD, ROUNDS, type Round } from './record.ts';
import { type PlayedRound, readOutcome, readPlayed, readRounds, wasStoppedAfterDamage } from './rounds.ts';
import { type Summary, summarise } from './summary.ts';

export type { Change, Pair } from './pair.ts';

export interface RoundResult {
  match: string | null;
  planned: number;
  /** Victories. */
  passed: number;
  /** Not applicable, as before the patch. */
  neverApplied: number;
  /** Not applicable since the patch, whose new lines were seen to work. */
  avoided: number;
  /** Those that a resumed rematch would play. */
  missing: number;
  lost: { card: string; seed: number; trial: string }[];
}

/** A rematch of 0.1.0 has none of a run's parts, and one with trials to go only its `losses`. */
export interface Compared extends Summary, Partial<Omit<RunComparison, 'outcome' | 'trials' | 'losses'>> {
  losses?: RunComparison['losses'] | undefined;
  outcome: Outcome;
  simulated: boolean;
  pairs: Pair[];
  rounds: Record<Round, RoundResult>;
  /** Each item holds for every pair, or else is that of a pair for which it doesn't. */
  lineage: LineageItem[];
}

/** The version of the rules that judged a repair's rematch, if it had one. */
export function readRematchRules(records: RecordReader, repair: string): number | undefined {
  // Checking the shape of every frame would take most of the time.
  const events = (id: string) => records.events(id).filter(({ body }) => /^(?:trial-opened|verdict)$/.test(body.type));
  const ends = { events: events as RecordReader['events'] };
  const versions = allOf(readEvents(records, REPAIR_RECORD, repair), 'round-ended')
    .flatMap(({ id }) => allOf(readEvents(records, MATCH_RECORD, id), 'trial-ended'))
    .flatMap(({ trial }) => readRulesVersion(readEvents(ends, TRIAL_RECORD, trial)) ?? []);
  return versions.length > 0 ? Math.min(...versions) : undefined;
}

/** Before and after, from records alone. Undefined for a repair that was never approved. */
export function compare(stored: RecordReader, repair: string): Compared | undefined {
  if (!lastOf(readEvents(stored, REPAIR_RECORD, repair), 'approved')) return undefined;
  // A rematch by today's rules is never set against a defeat by older ones.
  const once = readOnce(stored);
  const records = isOlder(readRematchRules(once, repair)) ? once : rejudgeEvents(once);
  const events = readEvents(records, REPAIR_RECORD, repair);
  const [opened, plan] = [lastOf(events, 'repair-opened'), lastOf(events, 'rematch-planned')];
  const follow = (links: readonly { id: string }[] = []): Played[] =>
    links.flatMap(({ id }) => readPlayed(records, id));
  const [played, lost] = [readRounds(records, repair), follow(opened?.lost)];
  const agents = [...lost, ...follow(opened?.won)].filter((trial) => trial.opened.judged !== 'damage');
  const patched = PATCHED_ROUNDS.flatMap((round) => played[round].trials);
  const toResults = (trials: readonly Played[]): TrialResult[] => trials.map((trial) => toResult(records, trial));
  const run =
    plan?.before &&
    compareRuns(toResults([...follow(plan.before), ...played.original.trials, ...agents]), toResults(patched), records);

  const both = lost.flatMap((before) =>
    played.same.trials.filter((trial) => trial.opened.rematch?.of === before.id).map((after) => ({ before, after })),
  );
  const approved = lastOf(events, 'approved')?.hash ?? '';
  const items = both.flatMap(({ before, after }) => checkLineage(before, after, approved, records.blob));
  const lineage = grouped(items, ({ id }) => id).map(
    (same) => same.find(({ ok }) => ok === false) ?? same.find(({ ok }) => !ok) ?? same[0],
  );
  const pairs = both.map(({ before, after }) => comparePair(before, after, records, run));
  const entries = ROUNDS.map((round) => [round, countRound(played[round], run)]);
  const rounds = Object.fromEntries(entries) as Compared['rounds'];
  const isWhole = ROUNDS.every((round) => {
    const { planned, trials } = played[round];
    const ended = trials.filter((trial) => readOutcome(trial) !== 'error').length;
    return (run ? ended : rounds[round].passed) === planned;
  });
  const isSound = isWhole && pairs.length === opened?.lost.length && lineage.every(({ ok }) => ok !== false);
  const isProven = pairs.every(({ change }) => change !== 'no-result') && (run?.outcome ?? 'victory') === 'victory';
  const unproven = isSound && run ? 'inconclusive' : 'error';
  const isLost = PATCHED_ROUNDS.some((round) => rounds[round].lost.length > 0);
  const outcome = isLost ? 'defeat' : isSound && isProven ? 'victory' : unproven;
  const isOver = ROUNDS.every((round) => rounds[round].missing === 0);
  const summary = summarise({
    ...{ outcome, pairs, rounds, lineage, run, isWhole, isOver },
    noun: nameKind(lost[0]?.opened.skill?.kind),
    notReplayed: plan?.notReplayed ?? [],
    stoppedAfterDamage: patched.flatMap((trial) =>
      wasStoppedAfterDamage(trial, records.blob) ? trial.opened.card.id : [],
    ),
  });
  // Half a run would seem to do less.
  const { trials, ...parts } = run && isOver ? run : { trials: [], losses: run?.losses };
  const simulated = lost.every((trial) => trial.opened.simulated);
  return { ...parts, outcome, simulated, ...summary, pairs, rounds, lineage };
}

/** A comparison goes over each trial several times. */
export function readOnce(records: RecordReader): RecordReader {
  const known = new Map<string, ReturnType<RecordReader['events']>>();
  const events = (id: string) => known.get(id) ?? known.set(id, records.events(id)).get(id);
  return { events: events as RecordReader['events'], blob: records.blob, wrote: (id) => records.wrote?.(id) ?? false };
}

/** Nothing here rests on what a store lists about a record. */
function toResult(records: RecordReader, { id, events }: Played): TrialResult {
  const state = lastOf(events, 'verdict') ? 'finished' : 'interrupted';
  return readTrial({ ...records, find: () => ({ state, parent: null }) }, id);
}

function countRound({ trials, ...round }: PlayedRound, run: RunComparison | undefined): RoundResult {
  const count = (wanted: Standing): number =>
    run?.trials.filter(({ trial, standing }) => standing === wanted && trials.some(({ id }) => id === trial)).length ??
    0;
  // What 0.1.0 stored keeps its meaning, in which a trial with nothing left to run had passed.
  const passes: Outcome[] = run ? ['victory'] : ['victory', 'not-applicable'];
  return {
    ...round,
    passed: trials.filter((trial) => passes.includes(readOutcome(trial))).length,
    neverApplied: count('never-applied'),
    avoided: count('avoided'),
    lost: trials.flatMap((trial) =>
      readOutcome(trial) === 'defeat' ? { card: trial.opened.card.id, seed: trial.opened.seed, trial: trial.id } : [],
    ),
  };
}
