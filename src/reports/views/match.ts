import { type MatchResult, readMatch } from '../../arena/results/match.ts';
import { listRates } from '../../arena/results/rates.ts';
import { type Rejudged, rejudgeMatch } from '../../arena/results/todays-rules.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import type { RecordInfo, Records } from '../../evidence/record.ts';
import { listConfirmNotes } from '../confirmed.ts';
import { describeUnrun } from '../findings.ts';
import { countQuestions } from '../questions.ts';
import { type ShownStatus, showMatch, showTrial } from '../result.ts';
import { type BossView, findBoss } from './boss.ts';
import { type ResumeView, resumeView } from './resume.ts';
import { describeTotals } from './totals.ts';
import { explainVerdict, findWorst } from './why.ts';

export type TrialRow = Pick<
  TrialResult,
  | 'id'
  | 'state'
  | 'outcome'
  | 'arm'
  | 'skill'
  | 'skillKind'
  | 'skillPath'
  | 'card'
  | 'cardName'
  | 'subject'
  | 'simulated'
  | 'seed'
  | 'score'
> & {
  faultIds: string[];
  why: string;
  shown: ShownStatus;
  /** Who it lost to, or else the card's own. */
  boss: BossView;
  questions: number;
};

export interface MatchView
  extends Omit<MatchResult, 'trials'>,
    Pick<RecordInfo, 'title' | 'createdAt' | 'imported' | 'parent'> {
  trials: TrialRow[];
  shown: ShownStatus;
  totals: string;
  /** Set while some trial has no result, and can get one. */
  resume?: ResumeView | undefined;
  /** A sentence for each skill with commands that the dummy did not run. */
  unrun: string[];
  /** What to know beside a confirm's lines. */
  lineNotes: string[];
  /** How many questions the agents asked, in words. Empty when nobody did. */
  asked: string[];
  rejudged?: Rejudged | undefined;
  /** The repairs that came of it, or of its trials. */
  followUps: RecordInfo[];
}

function toRow(trial: TrialResult): TrialRow {
  const { id, state, outcome, arm, skill, skillKind, skillPath, card, cardName, subject, simulated, seed, score } =
    trial;
  return {
    ...{ id, state, outcome, arm, skill, skillKind, skillPath, card, cardName, subject, simulated, seed, score },
    faultIds: trial.faults.map((fault) => fault.id),
    why: explainVerdict(trial),
    shown: showTrial(trial),
    boss: findBoss(trial, findWorst(trial)?.check),
    questions: trial.questions.length,
  };
}

/** `read` holds trials that have ended and were read already. */
export function matchView(records: Records, prefix: string, read?: ReadonlyMap<string, TrialResult>): MatchView {
  const { id, title, createdAt, imported, parent } = records.find(prefix);
  const match = readMatch(records, id, read);
  const trials = match.trials.map(toRow);
  const origins = [id, ...trials.flatMap((trial) => (trial.outcome === 'defeat' ? trial.id : []))];
  const followUps = origins.flatMap((origin) => records.children(origin)).filter(({ kind }) => kind === 'repair');
  // A trial that is still running is not an error.
  const rates =
    match.state === 'running' ? listRates(match.trials.filter(({ state }) => state !== 'running')) : match.rates;
  const { rejudged } = rejudgeMatch(records, match, readMatch);
  const unrun = describeUnrun(match.trials.filter(({ arm }) => arm === 'skill'));
  const lineNotes = listConfirmNotes(match);
  const asked = countQuestions(match.trials);
  const summary = { shown: showMatch(match), totals: describeTotals(match), resume: resumeView(records, match) };
  return {
    ...match,
    ...summary,
    unrun,
    lineNotes,
    asked,
    rejudged,
    rates,
    title,
    createdAt,
    imported,
    parent,
    trials,
    followUps,
  };
}
