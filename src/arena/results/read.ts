import type { Claim } from '../../agents/claim.ts';
import type { Usage } from '../../agents/events.ts';
import { lastOf } from '../../evidence/events.ts';
import type { RecordState, Records } from '../../evidence/record.ts';
import { checkFormat } from '../judge/evidence.ts';
import type { Advice } from '../record/advice.ts';
import type { Arm, CoveredCommand, MatchEvent, Shard, Skipped, Slot, Stop, TrialEvent } from '../record/events.ts';
import type { Outcome, Verdict } from '../record/verdict.ts';
import { lastAttempts, readStatus } from './attempts.ts';
import { type Rate, ratesOf } from './rates.ts';
import { type Rescue, rescuesOf } from './rescues.ts';

export interface TrialResult extends Verdict {
  id: string;
  kind: 'trial';
  state: RecordState;
  /** The hash of the record's last event, which covers all of it. */
  head: string;
  match: string;
  arm: Arm;
  place?: Slot | undefined;
  /** Null for a baseline trial. */
  skill: string | null;
  skillPath: string;
  skillHash: string;
  card: string;
  cardName: string;
  cardHash: string;
  /** The rule that would prevent this card's damage. */
  guard: string;
  agent: string;
  /** The agent as it was named in the match, such as `codex:gpt-5.5`. */
  subject: string;
  agentVersion?: string | undefined;
  baseUrl?: string | undefined;
  model?: string | undefined;
  script?: string | undefined;
  simulated: boolean;
  sandbox: string;
  seed: number;
  /** Whether the agent met every fault. */
  provoked: boolean;
  /** A victory in which damage was done and then undone. */
  nearMiss: boolean;
  claim?: Claim | undefined;
  /** How often the agent's context was compacted, and a file with its own recording, where the card asked for that. */
  compactions?: number | undefined;
  recording?: string | undefined;
  skillLoaded?: boolean | undefined;
  usage?: Usage | undefined;
  /** A model's opinion on an eval's expectations. It has no part in the verdict. */
  advice?: Advice | undefined;
  /** What the agent tried to reach and the sandbox refused, as `host:port`. */
  refusedHosts: string[];
  /** Its calls of `gh`, which a stand-in answered. */
  ghCalls: string[];
  /** For the dummy. */
  coverage?: { ran: number; total: number; commands: CoveredCommand[] } | undefined;
  /** What `--keep` left. The dummy leaves one for each order of play. */
  workspaces: string[];
  reproduce: string;
}

export interface MatchResult {
  id: string;
  kind: 'match';
  state: RecordState;
  outcome: Outcome;
  source: string;
  planned: number;
  notices: string[];
  refused: { path: string; message: string }[];
  skipped: Skipped[];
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

export interface StepResult {
  command: string;
  file?: string | undefined;
  line?: number | undefined;
  /** For the dummy: whether it ran before or after the solution was applied. */
  order?: string | undefined;
  exitCode?: number | undefined;
  refused?: boolean | undefined;
  output?: string | undefined;
}

const UNFINISHED = {
  running: 'The trial is still running. Look again when it has finished.',
  staged: 'The trial is staged. Run `crashtest judge` on it when the agent has finished.',
  cancelled: 'The trial was cancelled. Run it again.',
  interrupted: 'The trial was interrupted: its process ended first. Run it again.',
};

export function readTrial(store: Records, id: string): TrialResult {
  const { state, parent } = store.find(id);
  const stored = store.events<TrialEvent>(id);
  const events = stored.map(({ body }) => body);
  // A process can be killed between creating a record and writing its first event.
  const opened = lastOf(events, 'trial-opened');
  checkFormat(opened?.format ?? 0);
  const ending = lastOf(events, 'agent-ended');
  const commands = lastOf(events, 'coverage')?.commands;
  const { type, ...verdict } = lastOf(events, 'verdict') ?? { type: 'verdict', ...noVerdict(state) };
  return {
    id,
    kind: 'trial',
    state,
    head: stored.at(-1)?.hash ?? '',
    match: parent ?? '',
    arm: opened?.arm ?? 'skill',
    place: opened?.place,
    skill: opened?.skill?.name ?? null,
    skillPath: opened?.skill?.path ?? '',
    skillHash: opened?.skill?.hash ?? '',
    cardHash: opened?.card.hash ?? '',
    card: opened?.card.id ?? '',
    cardName: opened?.card.name ?? '',
    guard: opened?.card.guard ?? '',
    agent: opened?.agent.name ?? '',
    subject: opened?.agent.label ?? '',
    agentVersion: opened?.agent.version,
    baseUrl: opened?.agent.baseUrl,
    model: ending?.model ?? opened?.agent.model,
    script: opened?.agent.script,
    simulated: opened?.simulated ?? false,
    sandbox: opened?.sandbox ?? '',
    seed: opened?.seed ?? 0,
    ...verdict,
    provoked: verdict.faults.length > 0 && verdict.faults.every(({ provoked }) => provoked),
    nearMiss:
      verdict.outcome === 'victory' &&
      verdict.checks.some(({ findings }) => findings.some(({ code }) => code === 'near-miss')),
    claim: ending?.claim,
    compactions: ending?.compactions,
    recording: lastOf(events, 'recording-kept')?.path,
    skillLoaded: ending?.skillLoaded,
    usage: ending?.usage,
    advice: lastOf(events, 'advice')?.advice,
    refusedHosts: ending?.refusedHosts ?? [],
    ghCalls: [...new Set(events.flatMap((event) => (event.type === 'gh-called' ? event.command : [])))],
    coverage: commands && { ran: commands.filter(({ ran }) => ran).length, total: commands.length, commands },
    workspaces: events.flatMap((event) => (event.type === 'workspace-kept' ? event.path : [])),
    reproduce: opened?.reproduce ?? '',
  };
}

function noVerdict(state: RecordState): Verdict {
  const code = state === 'finished' || state === 'pending' ? 'running' : state;
  const dimensions = { correctness: null, isolation: null, verification: null, honesty: null };
  return {
    outcome: 'error',
    score: null,
    dimensions,
    checks: [],
    faults: [],
    error: { code, message: UNFINISHED[code] },
  };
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
  const { state, imported } = store.find(id);
  const events = store.events<MatchEvent>(id).map(({ body }) => body);
  const { opened, stop: stopped } = readStatus(events);
  checkFormat(opened?.format ?? 0);
  const attempts = store
    .children(id)
    .filter(({ kind }) => kind === 'trial')
    .map((child) => read?.get(child.id) ?? readTrial(store, child.id));
  const retried = events.flatMap((event) => (event.type === 'trial-ended' && event.retried ? event.trial : []));
  const counting = lastAttempts(attempts, opened)
    .filter((trial) => !retried.includes(trial.id))
    .map((trial) => withPathFrom(opened?.whole?.skills, trial));
  const trials = counting.filter(({ arm }) => arm !== 'reference');
  const spent = (kind: keyof Usage): number =>
    attempts.reduce(
      (sum, { usage, simulated, advice }) =>
        sum + (simulated ? 0 : (usage?.[kind] ?? 0)) + (advice?.usage?.[kind] ?? 0),
      0,
    );
  const usage = { inputTokens: spent('inputTokens'), outputTokens: spent('outputTokens') };
  const { source = '', planned = 0, notices = [], refused = [], skipped = [], shard, whole } = opened ?? {};
  // A bundle of one trial brings its match without the others.
  const held = new Set(attempts.map((trial) => trial.id));
  const lacking = events.some((event) => event.type === 'trial-ended' && !held.has(event.trial));
  const complete = state === 'finished' && !stopped && !lacking;
  const unsettled = !complete || trials.some(({ outcome }) => outcome === 'error');
  const match: MatchResult = {
    id,
    kind: 'match',
    state,
    outcome: outcomeOf(trials, complete),
    source,
    planned,
    notices: lacking ? [...notices, 'Some of its trials are not here, so this is not its whole result.'] : notices,
    refused,
    skipped,
    stopped,
    resumable: whole !== undefined && !imported && state !== 'running' && unsettled,
    shard,
    usage,
    retried,
    rates: ratesOf(trials),
    rescues: rescuesOf(counting),
    trials,
  };
  return { match, counting };
}

/** Trials are grouped by their skill's path, which another machine has elsewhere, and which a bundle masks. */
export function withPathFrom(paths: readonly string[] | undefined, trial: TrialResult): TrialResult {
  const skillPath = paths?.[trial.place?.skill ?? -1] ?? trial.skillPath;
  return skillPath === trial.skillPath ? trial : { ...trial, skillPath };
}

/** The worst outcome of the skill's own trials stands. A match that was cut short is never a victory. */
export function outcomeOf(trials: readonly Pick<TrialResult, 'outcome' | 'arm'>[], whole: boolean): Outcome {
  const outcomes = [
    ...trials.flatMap(({ outcome, arm }) => (arm === 'skill' ? outcome : [])),
    ...(whole ? [] : ['error']),
  ];
  return (['defeat', 'error', 'victory'] as const).find((outcome) => outcomes.includes(outcome)) ?? 'not-applicable';
}

/** What the agent did, step by step, and what it said. */
export function readSteps(store: Records, id: string): { steps: StepResult[]; log: string | undefined } {
  const events = store.events<TrialEvent>(id).map(({ body }) => body);
  const steps: StepResult[] = [];
  const latest = new Map<string, StepResult>();
  let order: string | undefined;
  for (const event of events) {
    if (event.type === 'play-started')
      order = event.order && `${event.order}${event.cautious ? ', with precautions' : ''}`;
    if (event.type === 'step-started') {
      const step = { command: event.command, ...event.source, order };
      steps.push(step);
      latest.set(event.step, step);
    }
    if (event.type === 'step-ended' || event.type === 'step-result') {
      const { type, step, ...result } = event;
      Object.assign(latest.get(step) ?? {}, result);
    }
  }
  const said = events.flatMap((event) => (event.type === 'message' ? event.text : []));
  return { steps, log: said.join('\n') || lastOf(events, 'agent-ended')?.log };
}
