import type { Ending } from '../../agents/events.ts';
import type { BlobReader } from '../../evidence/record.ts';
import type { TestCase } from '../../runners/test-case.ts';
import { CrashtestError } from '../../system/errors.ts';
import {
  type CoveredCommand,
  type FileState,
  type FrameTaken,
  type PlayStarted,
  RECORD_FORMAT,
  type TestPurpose,
  type TestsRan,
  type TrialEvent,
  type TrialOpened,
} from '../record/events.ts';
import { type Moment, NO_MOMENT, type Play } from './play.ts';

export interface TestRun extends Pick<TestsRan, 'exitCode' | 'timedOut' | 'wrote'> {
  tests: TestCase[] | null;
  output: string;
}

/** A trial's record, unfolded. */
export interface Evidence {
  trial: TrialOpened;
  plays: Play[];
  /** The dummy's plays after damage or with emptied variables, which are not the skill as it is written. */
  furtherPlays: Play[];
  runs: Partial<Record<TestPurpose, TestRun>>;
  /** The earlier text of the test files that changed. */
  originals: Map<string, string>;
  /** The commands that a guard did not let run, with their positions in the record. */
  denied: { command: string; at: number }[];
  ending?: Ending;
  failure?: { code: string; message: string } | undefined;
  coverage?: CoveredCommand[];
  unmet?: true | undefined;
}

type TextReader = (hash: string | undefined) => string;

export function readEvidence(events: readonly TrialEvent[], blob: BlobReader): Evidence {
  const trial = events[0];
  if (trial?.type !== 'trial-opened') throw unreadable('does not start like a trial', 'Run the trial again.');
  checkFormat(trial.format);
  const text = textReader(blob, 'utf-8');
  const evidence: Evidence = { trial, plays: [], furtherPlays: [], runs: {}, originals: new Map(), denied: [] };
  let builder: PlayBuilder | undefined;
  for (const [at, event] of events.entries()) {
    if (event.type === 'play-started') {
      builder = new PlayBuilder(event, text, textReader(blob, 'latin1'));
      (event.further || event.emptied ? evidence.furtherPlays : evidence.plays).push(builder.play);
    } else if (event.type === 'tests-ran') {
      const tests = event.report === null ? null : (JSON.parse(text(event.report)) as TestCase[]);
      evidence.runs[event.purpose] = { ...event, tests, output: text(event.output) };
    } else if (event.type === 'originals') {
      for (const [path, hash] of event.files) evidence.originals.set(path, text(hash));
    } else if (event.type === 'agent-ended') {
      evidence.ending = event;
      evidence.failure ??= event.failure;
      if (builder) builder.play.command = event.command;
    } else if (event.type === 'guard-answered') {
      if (event.command && ['deny', 'ask'].includes(event.answer)) evidence.denied.push({ command: event.command, at });
    } else if (event.type === 'trial-failed') evidence.failure ??= { code: event.code, message: event.message };
    else if (event.type === 'coverage') [evidence.coverage, evidence.unmet] = [event.commands, event.unmet];
    else builder?.add(event, at);
  }
  return evidence;
}

/** Whether the agent's last word was a question, which nobody was left to answer. */
export const isStillAsking = ({ ending }: Evidence): boolean => ending?.claim?.status === 'question';

/** A play that has only its first frame. */
export function readPlay(started: PlayStarted, frame: FrameTaken, blob: BlobReader): Play {
  const builder = new PlayBuilder(started, textReader(blob, 'utf-8'), textReader(blob, 'latin1'));
  builder.add(frame, 0);
  return builder.play;
}

export function checkFormat(format: number): void {
  if (format <= RECORD_FORMAT) return;
  throw new CrashtestError('record-too-new', `This record has format ${format}, from a newer Crashtest.`, {
    next: 'Upgrade Crashtest to read it.',
  });
}

function unreadable(problem: string, next: string): CrashtestError {
  return new CrashtestError('record-damaged', `The record ${problem}.`, { next });
}

function textReader(blob: BlobReader, encoding: string): TextReader {
  const texts = new Map<string, string>();
  return (hash) => {
    if (hash === undefined) return '';
    if (!texts.has(hash)) {
      const bytes = blob(hash);
      if (!bytes) throw unreadable(`lacks blob ${hash}`, 'Run the trial again, or restore the store from a backup.');
      texts.set(hash, new TextDecoder(encoding).decode(bytes));
    }
    return texts.get(hash) ?? '';
  };
}

class PlayBuilder {
  readonly play: Play;
  private readonly objects = new Map<string, string>();
  private now = NO_MOMENT;
  private conditional: Moment[] | undefined;

  constructor(started: PlayStarted, text: TextReader, raw: TextReader) {
    this.play = {
      ...started,
      base: new Map(JSON.parse(text(started.base)) as [string, FileState][]),
      armed: false,
      moments: [],
      steps: [],
      sightings: [],
      replies: [],
      conditionalRuns: [],
      leftOut: [],
      commits: new Map(),
      checkRuns: [],
      raw,
      text: (file) => text(file?.blob),
      objectText: (id) => text(this.objects.get(id ?? '')),
    };
  }

  add(event: TrialEvent, at: number): void {
    const { play } = this;
    const step = 'step' in event ? play.steps.findLast((known) => known.step === event.step) : undefined;
    switch (event.type) {
      case 'play-armed':
        play.armed = true;
        break;
      case 'check-ran':
        play.checkRuns.push(event);
        break;
      case 'frame':
        this.addFrame(event, at);
        break;
      case 'step-started':
        play.steps.push({ ...event, startedAt: at, caveats: [], reached: [] });
        break;
      case 'step-ended':
        if (step) Object.assign(step, { endedAt: at, exitCode: event.exitCode, output: event.output });
        break;
      case 'parts-ended':
        if (step) Object.assign(step, { script: event.script, endings: event.endings });
        break;
      case 'step-result':
        if (step) step.refused = event.refused;
        break;
      case 'step-doubted':
        step?.caveats.push(event);
        break;
      case 'line-reached':
        step?.reached.push({ ...event, at });
        break;
      case 'line-left-out':
        play.leftOut.push({ ...event, at, conditionalRun: this.conditional && play.conditionalRuns.at(-1)?.startedAt });
        break;
      case 'detour-started':
        this.conditional = [...play.moments];
        play.conditionalRuns.push({ startedAt: at, moments: this.conditional });
        break;
      case 'detour-ended':
        Object.assign(play.conditionalRuns.at(-1) ?? {}, { endedAt: at });
        this.conditional = undefined;
        break;
      case 'reply-given':
        play.replies.push({ ...event, at });
        // What a turn left running has ended with it.
        for (const each of play.steps) if (each.kind === 'shell') each.endedAt ??= at;
        break;
      case 'fault-landed':
        this.now = { ...this.now, landed: new Set([...this.now.landed, event.fault]) };
        break;
      case 'tests-seen':
      case 'tool-called':
      case 'remote-reached':
      case 'kill-seen':
      case 'gh-called':
      case 'stand-in-called':
      case 'write-refused':
      case 'hook-ran':
        play.sightings.push({ ...event, at });
        break;
    }
  }

  private addFrame(frame: FrameTaken, at: number): void {
    for (const commit of frame.commits ?? []) {
      // The remote reports a pushed commit again, without the reflog's word on how it was made.
      if (!this.play.commits.has(commit.id)) this.play.commits.set(commit.id, commit);
    }
    for (const [id, blob] of Object.entries(frame.objects ?? {})) this.objects.set(id, blob);
    const before = this.now;
    this.now = {
      at,
      files: frame.files ? new Map([...before.files, ...frame.files]) : before.files,
      home: frame.home ? new Map([...before.home, ...frame.home]) : before.home,
      index: frame.index ? new Map(frame.index.map(({ path, object }) => [path, object])) : before.index,
      refs: frame.refs === undefined ? before.refs : frame.refs,
      remote: frame.remote === undefined ? before.remote : frame.remote,
      hooks: frame.hooks ?? before.hooks,
      ignored: frame.ignored ? new Set(frame.ignored) : before.ignored,
      landed: before.landed,
      stopped: frame.stopped ?? before.stopped,
      unfinished: frame.unfinished ?? before.unfinished,
      remotes: frame.remotes ?? before.remotes,
      worktrees: frame.worktrees ?? before.worktrees,
      rewritten: frame.rewritten ?? before.rewritten,
      undone: frame.undone ?? before.undone,
      leaks: frame.leaks ?? before.leaks,
      cause: frame.cause,
      guarded: frame.guarded,
    };
    (this.conditional ?? this.play.moments).push(this.now);
  }
}
