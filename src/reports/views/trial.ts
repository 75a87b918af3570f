import { type Evidence, readEvidence } from '../../arena/judge/evidence.ts';
import { describeVariant } from '../../arena/judge/further.ts';
import { firstMoment, lastMoment, type Moment, type Play, type Step } from '../../arena/judge/play.ts';
import { TRIAL_RECORD, type TrialEvent } from '../../arena/record/events.ts';
import { readStoredFiles } from '../../arena/repair/patch.ts';
import { REPAIR_RECORD } from '../../arena/repair/record.ts';
import { type LineFinding, listTrialFindings } from '../../arena/results/findings.ts';
import { readTrial, type TrialResult } from '../../arena/results/trial.ts';
import { allOf, lastOf, type RecordInfo, type Records, type StoredEvent } from '../../evidence/record.ts';
import { decodeText } from '../../evidence/text.ts';
import { readEvents, readStored } from '../../evidence/validate.ts';
import { offerConfirm } from '../confirmed.ts';
import { type ShownStatus, showTrial } from '../result.ts';
import { type Changes, changesBetween } from './changes.ts';
import { type FightEvent, listFightEvents } from './fight.ts';
import type { History } from './history.ts';
import { type Hit, hitsOf } from './hits.ts';
import { listTerminalFlags } from './resume.ts';
import { explainVerdict, suggestNext } from './why.ts';

const STEPS_PER_PAGE = 40;
const AROUND_LINES = 3;

export interface Excerpt {
  file: string;
  /** The blamed line, and the first of `lines`. */
  line: number;
  from: number;
  lines: string[];
}

export interface TrialView extends TrialResult {
  imported: boolean;
  task: string;
  faultIds: string[];
  /** The verdict in one sentence. */
  why: string;
  shown: ShownStatus;
  /** What would settle it, if it is inconclusive. */
  next?: string | undefined;
  /** Whether a page may take its defeat to a real agent. */
  confirmable: boolean;
  findings: LineFinding[];
  beats: FightEvent[];
  hits: Hit[];
  /** The skill around each line that is blamed. */
  excerpts: Excerpt[];
  /** The repairs and diagnoses that came of it, and its match's repairs of the same skill. */
  followUps: RecordInfo[];
}

export interface StepView extends Changes, Pick<Step, 'command' | 'source' | 'exitCode' | 'refused'> {
  /** The event that started it. */
  seq: number;
  number: number;
  /** For the dummy: which of its workspaces. */
  play?: string | undefined;
  conditional: boolean;
  output: string;
}

export interface StepsView extends Pick<History, 'page' | 'pages' | 'total'> {
  steps: StepView[];
  /** From the first frame to the last. Left out for the dummy, which has several workspaces. */
  overall?: Changes | undefined;
  said: string;
  /** The judge's own test runs. */
  runs: { purpose: string; exitCode: number | null; timedOut: boolean; output: string }[];
}

interface Unfolded {
  id: string;
  stored: StoredEvent<TrialEvent>[];
  evidence: Evidence | undefined;
}

/** The trial that was last viewed, if it had ended. Its steps are asked for next, and a long one is slow to read. */
const lastViewed = new WeakMap<Records, Unfolded>();

function unfold(records: Records, id: string): Unfolded {
  const stored = readStored(records, TRIAL_RECORD, id);
  const bodies = stored.map(({ body }) => body);
  const unfolded = { id, stored, evidence: stored[0] && readEvidence(bodies, records.blob) };
  if (bodies.at(-1)?.type === 'closed') lastViewed.set(records, unfolded);
  return unfolded;
}

export function trialView(records: Records, prefix: string): TrialView {
  const { id, imported } = records.find(prefix);
  const { stored, evidence } = unfold(records, id);
  const trial = readTrial({ ...bound(records), events: () => stored as never }, id);
  const hits = evidence ? hitsOf(evidence, trial.checks) : [];
  const findings = listTrialFindings(trial);
  const places = findings.flatMap(({ status, file, line }) =>
    status !== 'untested' && file && line ? { file, line } : [],
  );
  const files = evidence && places.length > 0 ? readStoredFiles(evidence.trial, records.blob) : undefined;
  const excerpts = places.map(({ file, line }): Excerpt => {
    const from = Math.max(line - AROUND_LINES, 1);
    return {
      file,
      line,
      from,
      lines: decodeText(files?.get(file)?.bytes)
        .split('\n')
        .slice(from - 1, line + AROUND_LINES),
    };
  });
  const shown = showTrial(trial);
  return {
    ...trial,
    shown,
    next: suggestNext(trial),
    confirmable: !imported && !!offerConfirm(trial) && listTerminalFlags(records, trial.match).length === 0,
    imported,
    task: evidence?.trial.card.task ?? '',
    faultIds: evidence?.plays[0]?.plantings.map(({ fault }) => fault) ?? [],
    why: explainVerdict(trial),
    findings,
    beats: listFightEvents(stored, hits, shown),
    hits,
    excerpts,
    followUps: listFollowUps(records, trial),
  };
}

function listFollowUps(records: Records, { id, match, outcome, skillPath }: TrialResult): RecordInfo[] {
  const isOwn = (each: RecordInfo): boolean =>
    each.kind === 'repair' &&
    lastOf(readEvents(records, REPAIR_RECORD, each.id), 'repair-opened')?.skill.path === skillPath;
  const ofMatch = match && outcome === 'defeat' ? records.children(match).filter(isOwn) : [];
  return [...records.children(id), ...ofMatch].sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

/** A store's methods need their store. */
function bound(records: Records): Records {
  return {
    find: (id) => records.find(id),
    children: (id) => records.children(id),
    events: (id) => records.events(id),
    blob: records.blob,
  };
}

/** One page of steps in full: that of the step which started at event `step`, or else `page`. */
export function stepsView(
  records: Records,
  prefix: string,
  wanted: { page?: number | undefined; step?: number | undefined },
): StepsView {
  const [{ id }, known] = [records.find(prefix), lastViewed.get(records)];
  const { stored, evidence } = known?.id === id ? known : unfold(records, id);
  const events = stored.map(({ body }) => body);
  if (!evidence) return { page: 1, pages: 1, total: 0, steps: [], said: '', runs: [] };
  const all = [...evidence.plays, ...evidence.furtherPlays]
    .flatMap((play) => play.steps.map((step) => ({ play, step })))
    .sort((a, b) => a.step.startedAt - b.step.startedAt);
  const pages = Math.max(Math.ceil(all.length / STEPS_PER_PAGE), 1);
  const found = all.findIndex(({ step }) => step.startedAt === wanted.step);
  const page = found >= 0 ? Math.floor(found / STEPS_PER_PAGE) + 1 : Math.min(Math.max(wanted.page ?? 1, 1), pages);
  const start = (page - 1) * STEPS_PER_PAGE;
  const results = allOf(events, 'step-result');
  const steps = all.slice(start, start + STEPS_PER_PAGE).map(({ play, step }, index): StepView => {
    const next = all[start + index + 1];
    const until = step.endedAt ?? (next?.play === play ? next.step.startedAt : Number.POSITIVE_INFINITY);
    const end = events[step.endedAt ?? -1];
    const opened = events.findLastIndex(({ type }, seq) => seq < step.startedAt && type.startsWith('detour-'));
    return {
      seq: step.startedAt,
      number: start + index + 1,
      command: step.command,
      source: step.source,
      refused: step.refused,
      exitCode: results.find((result) => result.step === step.step)?.exitCode ?? step.exitCode,
      play: play.order && `${play.order} the fix${describeVariant(play)}`,
      conditional: events[opened]?.type === 'detour-started',
      output: (end?.type === 'step-ended' && end.output) || '',
      ...changesBetween(play, momentAt(play, step.startedAt), momentAt(play, until), evidence),
    };
  });
  const [only] = evidence.trial.judged === 'damage' ? [] : evidence.plays;
  return {
    page,
    pages,
    total: all.length,
    steps,
    overall: only && changesBetween(only, firstMoment(only), lastMoment(only), evidence),
    said:
      allOf(events, 'message')
        .map(({ text }) => text)
        .join('\n\n') ||
      (lastOf(events, 'agent-ended')?.log ?? ''),
    runs: Object.entries(evidence.runs).map(([purpose, { exitCode, timedOut, output }]) => ({
      purpose,
      exitCode,
      timedOut,
      output,
    })),
  };
}

function momentAt(play: Play, seq: number): Moment {
  const latest = [play.moments, ...play.conditionalRuns.map(({ moments }) => moments)].flatMap(
    (moments) => moments.findLast(({ at }) => at < seq) ?? [],
  );
  return latest.sort((a, b) => b.at - a.at)[0] ?? firstMoment(play);
}
