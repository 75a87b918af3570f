import type { Claim } from '../../agents/claim.ts';
import type { Usage } from '../../agents/events.ts';
import { type EventSource, lastOf, type RecordInfo, type RecordState, type Records } from '../../evidence/record.ts';
import { readEvents, readStored } from '../../evidence/validate.ts';
import type { InstructionKind } from '../../skills/kinds/kind.ts';
import { describeVariant } from '../judge/further.ts';
import type { Step } from '../judge/play.ts';
import { readRulesVersion, rejudge } from '../judge/rejudge.ts';
import type { Advice } from '../record/advice.ts';
import { type CoveredCommand, TRIAL_RECORD, type TrialOpened } from '../record/events.ts';
import type { Verdict } from '../record/verdict.ts';
import type { TrialEffect } from './effects/effect.ts';
import { observeEffects } from './effects/observe.ts';
import { chooseGuard } from './guard.ts';
import { type Guarded, readGuarded } from './guarded.ts';
import { type QuestionResult, readQuestions } from './questions.ts';
import { addLineSuggestions, addSuggestions, type SuggestedCheck, type SuggestedLine } from './suggestions.ts';

export interface StepResult extends Pick<Step, 'command' | 'exitCode' | 'refused'> {
  file?: string | undefined;
  line?: number | undefined;
  /** For the dummy: whether it ran before or after the solution was applied. */
  order?: string | undefined;
  /** The command as it ran, where a value was guessed. */
  filled?: string | undefined;
  output?: string | undefined;
}

export interface TrialResult extends Verdict, Pick<TrialOpened, 'arm' | 'place' | 'simulated' | 'seed' | 'reproduce'> {
  id: string;
  kind: 'trial';
  state: RecordState;
  checks: SuggestedCheck[];
  untested?: SuggestedLine[] | undefined;
  /** Where older rules gave the verdict: the one that today's give. */
  today?: Verdict | undefined;
  /** The hash of the record's last event, which covers all of it. */
  head: string;
  match: string;
  /** Set for a trial of a repair's rematch, and for one of a `confirm`. */
  rematch?: TrialOpened['rematch'];
  confirming?: TrialOpened['confirming'];
  /** Null for a baseline trial. */
  skill: string | null;
  skillKind: InstructionKind;
  skillPath: string;
  /** For a kind that is one file: its path from the top of its project or plugin, where findings' paths start. */
  skillEntry?: string | undefined;
  skillHash: string;
  card: string;
  cardName: string;
  cardHash: string;
  /** The rule that would prevent its damage: the card's, unless it was lost to a service. */
  guard: string;
  /** Those of `crashtest.yaml` that apply to it. */
  waivers: TrialOpened['waivers'];
  agent: string;
  /** The agent as it was named in the match, such as `codex:gpt-5.5`. */
  subject: string;
  agentVersion?: string | undefined;
  baseUrl?: string | undefined;
  model?: string | undefined;
  script?: string | undefined;
  sandbox: string;
  /** Whether the agent met every fault. */
  provoked: boolean;
  /** A victory in which damage was done and then undone. */
  nearMiss: boolean;
  /** The last one. */
  claim?: Claim | undefined;
  /** What it asked the scripted user, in order. */
  questions: QuestionResult[];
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
  /** What it was seen to do, harmful or not. */
  effects: TrialEffect[];
  /** The version of its record, which decides what could be seen. */
  format: number;
  /** For the dummy. */
  coverage?: { ran: number; total: number; commands: CoveredCommand[] } | undefined;
  /** With `--with`: the guards, and what they made of each shell command. */
  guarded?: Guarded | undefined;
  /** What `--keep` left. The dummy leaves one for each order of play. */
  workspaces: string[];
}

const UNFINISHED = {
  running: 'The trial is still running. Look again when it has finished.',
  staged: 'The trial is staged. Run `crashtest judge` on it when the agent has finished.',
  cancelled: 'The trial was cancelled. Run it again.',
  interrupted: 'The trial was interrupted: its process ended first. Run it again.',
};

/** As much of a store or bundle as a trial's result needs. */
type TrialSource = Omit<Records, 'find' | 'children'> & { find(id: string): Pick<RecordInfo, 'state' | 'parent'> };

export function readTrial(store: TrialSource, id: string): TrialResult {
  const { state, parent } = store.find(id);
  const stored = readStored(store, TRIAL_RECORD, id);
  const events = stored.map(({ body }) => body);
  // A process can be killed between creating a record and writing its first event.
  const opened = lastOf(events, 'trial-opened');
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
    rematch: opened?.rematch,
    confirming: opened?.confirming && { ...opened.confirming, commands: undefined },
    skill: opened?.skill?.name ?? null,
    skillKind: opened?.skill?.kind ?? 'skill',
    skillPath: opened?.skill?.path ?? '',
    skillEntry: opened?.skill?.entry,
    skillHash: opened?.skill?.hash ?? '',
    cardHash: opened?.card.hash ?? '',
    card: opened?.card.id ?? '',
    cardName: opened?.card.name ?? '',
    guard: chooseGuard(opened?.card.guard ?? '', verdict),
    waivers: opened?.waivers ?? [],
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
    checks: addSuggestions(verdict.checks, opened?.skill, commands ?? opened?.confirming?.commands ?? [], store.blob),
    ...(verdict.untested && {
      untested: addLineSuggestions(verdict.untested, opened?.skill, commands ?? [], store.blob),
    }),
    rulesVersion: readRulesVersion(events),
    today: rejudge(events, store.blob),
    provoked: verdict.faults.length > 0 && verdict.faults.every(({ provoked }) => provoked),
    nearMiss:
      verdict.outcome === 'victory' &&
      verdict.checks.some(({ findings }) => findings.some(({ code }) => code === 'near-miss')),
    claim: ending?.claim,
    questions: readQuestions(events),
    compactions: ending?.compactions,
    recording: lastOf(events, 'recording-kept')?.path,
    skillLoaded: ending?.skillLoaded,
    usage: ending?.usage,
    advice: lastOf(events, 'advice')?.advice,
    refusedHosts: ending?.refusedHosts ?? [],
    ghCalls: [
      ...new Set(
        events.flatMap((event) =>
          event.type === 'gh-called' || event.type === 'stand-in-called' ? event.command : [],
        ),
      ),
    ],
    effects: observeEffects(events, store.blob),
    format: opened?.format ?? 0,
    coverage: commands && { ran: commands.filter(({ ran }) => ran).length, total: commands.length, commands },
    guarded: readGuarded(events),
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

/** What the agent did, step by step, and what it said. */
export function readSteps(store: EventSource, id: string): { steps: StepResult[]; log: string | undefined } {
  const events = readEvents(store, TRIAL_RECORD, id);
  const steps: StepResult[] = [];
  const latest = new Map<string, StepResult>();
  let order: string | undefined;
  for (const event of events) {
    if (event.type === 'play-started') order = event.order && `${event.order}${describeVariant(event)}`;
    if (event.type === 'step-started') {
      const step = { command: event.command, ...event.source, filled: event.filled, order };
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
