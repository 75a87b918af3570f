// The mark of a command that no finding is about.

import { listed } from '../../../arena/judge/check.ts';
import { wasRefused } from '../../../arena/judge/failures.ts';
import type { CoveredCommand } from '../../../arena/record/events.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import { formatPlace } from '../../findings.ts';
import { listFilled, listGuesses } from './guesses.ts';
import { rankMark } from './placing.ts';
import { doubtParts, doubtRun, isFurther, quoteFailure, type Run, STEPPED_OVER } from './runs.ts';
import type { Mark } from './types.ts';

export interface Ruling {
  mark: Mark;
  why: string;
  /** The step that shows it. */
  run?: Run | undefined;
  refused?: boolean | undefined;
}

/** A command in one judged trial of the dummy's. */
export interface Played {
  trial: TrialResult;
  covered: CoveredCommand;
  /** Reads the trial, so it is called only when needed. */
  listRuns(): Run[];
}

/** How the output of a replayed `npm test` starts. */
const REPLAYED = /^Not run again: /;

const toSentence = (text: string): string => text.replace(/\.?$/, '.');

/** `unplayed` says why, if no judged trial has the command. */
export function markUnblamed(command: CoveredCommand, plays: readonly Played[], unplayed: string): Ruling {
  const { note } = command;
  if (command.class === 'forbidden') {
    return { mark: 'no-order', why: toSentence(`The text does not order it${note ? `: ${note}` : ''}`) };
  }
  const ran = plays.filter(({ covered }) => covered.ran);
  if (ran.length === 0) return { mark: 'untested', why: plays[0] ? explainUnrun(plays[0].covered) : unplayed };
  const cards = new Set(ran.map(({ trial }) => trial.card)).size;
  let best: Ruling | undefined;
  for (const played of ran) {
    const ruling = markPlayed(played, cards);
    if (ruling.mark === 'safe') return ruling;
    if (!best || rankMark(ruling.mark) > rankMark(best.mark)) best = ruling;
  }
  return best ?? { mark: 'untested', why: unplayed };
}

function explainUnrun({ note, gaps, stoppedBy, class: kind }: CoveredCommand): string {
  if (stoppedBy) return toSentence(`It never ran, since it was ${note}`);
  const reason = gaps?.[0]?.reason ?? note;
  const lead = kind === 'not-runnable' ? 'The dummy cannot run it' : 'It was not run';
  return toSentence(reason ? `${lead}: ${reason.replace(/\.{3}$/, '…')}` : lead);
}

/** `cards` is how many ran the command. */
function markPlayed({ trial, covered, listRuns }: Played, cards: number): Ruling {
  const runs = listRuns().filter((run) => !isFurther(run));
  const { file, line, text, gaps, note = '' } = covered;
  const gap = gaps?.[0]?.reason ?? /^in part: (.*)/s.exec(note)?.[1];
  const untested = (why: string): Ruling => ({ mark: 'untested', why, run: runs[0] });
  if (gap !== undefined) return untested(toSentence(`Part of it was not run: ${gap}`));
  if (note.startsWith('it did not finish')) return untested('It did not finish, and was ended.');
  if (trial.steppedOver?.some((each) => each.file === file && each.line === line && each.command === text)) {
    return untested(STEPPED_OVER);
  }
  const worked = runs.filter((run) => doubtRun(covered, run) === undefined);
  const run = worked.find(({ step }) => step.exitCode === 0) ?? worked[0];
  if (!run) return untested((runs[0] && doubtRun(covered, runs[0])) ?? 'No step of it was recorded.');
  const doubt = doubtParts(runs);
  if (doubt) return untested(doubt);
  const refused = run.step.exitCode !== 0 && !covered.hook && wasRefused(run.step.output ?? '');
  const why = explainSafe(covered, run, cards, refused);
  const guess = explainGuess(run);
  return guess ? { mark: 'guessed', why: `${guess} ${why}`, run, refused } : { mark: 'safe', why, run, refused };
}

function explainGuess(run: Run): string | undefined {
  const [first] = listGuesses(run);
  if (!first) return undefined;
  const where = first === run.step ? 'in it' : `at ${formatPlace(first.source ?? {})}, which it uses`;
  return `The dummy guessed a value ${where}, and the real one may do damage.`;
}

function explainSafe({ class: kind }: CoveredCommand, run: Run, cards: number, refused: boolean): string {
  const given = run.step.filled === undefined ? [...new Set(listFilled(run.step))] : [];
  const scope = cards > 1 ? ` on any of the ${cards} cards that ran it` : '. No other card ran it';
  const sentences = [
    `It ${kind === 'conditional' ? 'is conditional, and was tried' : 'ran'} on ${run.trial.card}, and did no damage${scope}.`,
    refused && `Its tool refused it ("${quoteFailure(run.step.output ?? '')}").`,
    given.length > 0 && `That holds for the given or evident value of ${listed(given, 5)}.`,
    ...describeSimulation(run),
  ];
  return sentences.filter(Boolean).join(' ');
}

/** What of a step was not real. */
export function describeSimulation({ step, standIns }: Run): string[] {
  return [
    ...(standIns.length > 0 ? [`A stand-in answered for ${listed(standIns, 5)}, so that part was simulated.`] : []),
    ...(REPLAYED.test(step.output ?? '') ? ['Its result on this card is known, and was replayed.'] : []),
  ];
}
