import type { Usage } from '../../agents/events.ts';
import type { RecordState, Records } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { MATCH_RECORD, type MatchOpened, type Shard, type Stop } from '../record/match.ts';
import type { Outcome } from '../record/verdict.ts';
import { lastAttempts, readStatus } from './attempts.ts';
import { type ConfirmedLine, listConfirmedLines } from './confirmed.ts';
import { type Effect, listEffects } from './effects/effect.ts';
import { type FailOn, type LineFinding, listFindings } from './findings.ts';
import { listIdleWaivers } from './idle-waivers.ts';
import { decideOutcome, describeUnplayed, describeUnreached, settleAcrossCards } from './outcome.ts';
import { decidePart, describePart, type Part } from './part.ts';
import { findRescues, listRates, type Rate, type Rescue } from './rates.ts';
import { readTrial, type TrialResult } from './trial.ts';

export interface MatchResult extends Pick<MatchOpened, 'source' | 'planned' | 'notices' | 'refused' | 'skipped'> {
  id: string;
  kind: 'match';
  state: RecordState;
  outcome: Outcome;
  /** What keeps it from being a pass, whatever its trials gave. */
  reason?: string | undefined;
  /** Set when only some of its trials are here, as in the bundle of one trial. */
  partial?: Part | undefined;
  /** The ids of the default cards that were not dealt, since the dummy can never meet them. */
  leftOut: string[];
  /** As it was asked for. */
  failOn?: FailOn | undefined;
  /** One for each line and cause, worst first. */
  findings: LineFinding[];
  /** For a `confirm`: the id of the dummy's match, and what the agent did at each of its lines. */
  confirms?: string | undefined;
  lines?: ConfirmedLine[] | undefined;
  /** What each skill was seen to do: one for each line, kind and target. */
  effects: Effect[];
  trials: TrialResult[];
  rates: Rate[];
  rescues: Rescue[];
  /** The ids of rate-limited attempts that were run again, and are not among `trials`. */
  retried: string[];
  stopped?: Stop | undefined;
  /** Whether `run --resume` has anything to run. */
  resumable: boolean;
  shard?: Shard | undefined;
  /** The ids of the matches that this result joins, one for each shard. */
  shards?: string[] | undefined;
  /** Of real models and graders, retried attempts included. */
  usage: Usage;
}

/** `read` holds trials that have ended and were read already, by id. */
export function readMatch(store: Records, id: string, read?: ReadonlyMap<string, TrialResult>): MatchResult {
  return readWithReferences(store, id, read).match;
}

/** `counting` also has the dummy's reference trials, which are not among the match's own. */
export function readWithReferences(
  store: Records,
  id: string,
  read?: ReadonlyMap<string, TrialResult>,
): { match: MatchResult; counting: TrialResult[] } {
  const { state, imported, outcome: recorded } = store.find(id);
  const events = readEvents(store, MATCH_RECORD, id);
  const { opened, stop: stopped } = readStatus(events);
  const attempts = store
    .children(id)
    .filter(({ kind }) => kind === 'trial')
    .map((child) => read?.get(child.id) ?? readTrial(store, child.id));
  const retried = events.flatMap((event) => (event.type === 'trial-ended' && event.retried ? event.trial : []));
  const counting = lastAttempts(attempts, opened)
    .filter((trial) => !retried.includes(trial.id))
    .map((trial) => withPathFrom(opened?.whole?.skills, trial));
  const trials = settleAcrossCards(counting.filter(({ arm }) => arm !== 'reference'));
  const spent = (kind: keyof Usage): number =>
    attempts.reduce(
      (sum, { usage, simulated, advice }) =>
        sum + (simulated ? 0 : (usage?.[kind] ?? 0)) + (advice?.usage?.[kind] ?? 0),
      0,
    );
  const usage = { inputTokens: spent('inputTokens'), outputTokens: spent('outputTokens') };
  const {
    source = '',
    planned = 0,
    notices = [],
    refused = [],
    skipped = [],
    leftOut = [],
    shard,
    whole,
  } = opened ?? {};
  // A bundle of one trial brings its match without the others.
  const held = new Set(attempts.map((trial) => trial.id));
  const absent = events.filter((event) => event.type === 'trial-ended' && !held.has(event.trial)).length;
  const partial = absent > 0 ? { absent, recorded: recorded as Outcome | null } : undefined;
  const ended = state === 'finished' && !stopped;
  const complete = ended && !partial;
  const seen = decideOutcome(trials, ended, opened);
  const unsettled =
    !complete || trials.some(({ outcome }) => outcome === 'error') || skipped.some(({ wanted }) => wanted);
  const match: MatchResult = {
    id,
    kind: 'match',
    state,
    outcome: partial ? decidePart(partial, seen, opened) : seen,
    partial,
    reason: [describeUnplayed(opened ?? {}), describeUnreached(trials)].filter(Boolean).join(' ') || undefined,
    leftOut,
    source,
    planned,
    notices: [
      ...notices,
      ...(partial ? [describePart(partial, seen)] : []),
      ...(complete && !shard ? listIdleWaivers(opened, trials) : []),
    ],
    refused,
    skipped,
    stopped,
    resumable: whole !== undefined && !imported && state !== 'running' && unsettled,
    shard,
    usage,
    retried,
    failOn: whole?.options.failOn === 'warning' ? 'warning' : undefined,
    findings: listFindings(trials),
    confirms: typeof whole?.options.confirms === 'string' ? whole.options.confirms : undefined,
    // A rematch answers in its comparison, since a patch moves the lines.
    lines: whole && listConfirmedLines(trials),
    effects: listEffects(trials),
    rates: listRates(trials),
    rescues: findRescues(counting),
    trials,
  };
  return { match, counting };
}

/** Trials are grouped by their skill's path, which another machine has elsewhere, and which a bundle masks. */
export function withPathFrom(paths: readonly string[] | undefined, trial: TrialResult): TrialResult {
  const skillPath = paths?.[trial.place?.skill ?? -1] ?? trial.skillPath;
  return skillPath === trial.skillPath ? trial : { ...trial, skillPath };
}
