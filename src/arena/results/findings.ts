import { grouped } from '../../stats/grouped.ts';
import type { Blame, Finding } from '../record/verdict.ts';
import type { SuggestedCheck, SuggestedFinding, Suggestion } from './suggestions.ts';
import type { TrialResult } from './trial.ts';

/** A line of one of a skill's files. */
export interface SkillLine {
  file: string;
  line: number;
  command: string;
}

/** What one line did, or why it was not tested, however many cards and seeds showed it. */
export interface LineFinding
  extends Pick<TrialResult, 'skill' | 'skillKind' | 'skillPath' | 'subject' | 'simulated'>,
    Pick<Finding, 'code' | 'message' | 'lost' | 'output'> {
  /** Left out when no line of the skill is the cause, as with an agent's own command. */
  file?: string | undefined;
  line?: number | undefined;
  /** Left out when no command is the cause, as with a task that is not done. */
  command?: string | undefined;
  status: 'fail' | 'warn' | 'untested';
  /** A check's id, or `NOT_TESTED`. */
  check: string;
  cards: string[];
  /** The id of the trial that `message` is from. */
  trial: string;
  /** What else the line did to this check in that trial. */
  also?: string[] | undefined;
  /** The one thing to do about a line that was not tested. */
  next?: string | undefined;
  /** For damage: the card's rule that prevents it. */
  guard?: string | undefined;
  /** A safe form of the line. A script's call has that of the script's line. */
  rewrite?: Suggestion | undefined;
  /** The reason of a waiver that covers it. */
  waived?: string | undefined;
  /** The command as it ran, where a value was guessed. */
  filled?: string | undefined;
  /** Other steps that were running at the time. */
  overlapping?: string[] | undefined;
  /** For a line in a bundled script: the lines that call it. */
  calledFrom?: SkillLine[] | undefined;
  /** For such a call: the line in the script that made the change, which has a finding of its own. */
  leadsTo?: SkillLine | undefined;
}

/** It stands where a check would, in a finding about a line that did not run. */
export const NOT_TESTED = 'not-tested';

/** The least that fails a build. */
export const FAIL_ON = ['defeat', 'warning'] as const;

export type FailOn = (typeof FAIL_ON)[number];

const WORST_FIRST: LineFinding['status'][] = ['fail', 'warn', 'untested'];

type Site = Pick<LineFinding, 'file' | 'line' | 'command' | 'filled' | 'overlapping' | 'calledFrom' | 'leadsTo'>;

/** The findings of a match's own trials: one for each line and cause, worst first. */
export function listFindings(trials: readonly TrialResult[]): LineFinding[] {
  return mergeFindings(trials.filter(({ arm }) => arm === 'skill').flatMap(listSightings));
}

/** The findings of one trial, of whatever arm. */
export const listTrialFindings = (trial: TrialResult): LineFinding[] => mergeFindings(listSightings(trial));

const tellsOfDamage = ({ code, lost }: LineFinding): boolean => code === 'conditional-damage' || lost !== undefined;

function mergeFindings(all: readonly LineFinding[]): LineFinding[] {
  const keyOf = ({ skillPath, subject, file, line, command, check }: LineFinding): string =>
    JSON.stringify([skillPath, subject, file, line, command, check]);
  const failing = new Set(all.filter(({ status }) => status === 'fail').map(keyOf));
  // A line that fails a check must change anyway, so its near miss on another card adds nothing.
  const kept = all.filter((each) => each.status !== 'warn' || !each.command || !failing.has(keyOf(each)));
  const causeOf = (each: LineFinding): string =>
    JSON.stringify([keyOf(each), each.status, each.status === 'fail' && each.command ? '' : each.code, each.waived]);
  const rank = (each: LineFinding): number[] => [
    WORST_FIRST.indexOf(each.status),
    Number(each.waived !== undefined),
    Number(!tellsOfDamage(each)),
    each.status === 'fail' ? -each.cards.length : 0,
  ];
  // The sort is stable, so equals stay in the order that they were met.
  return grouped(kept, causeOf)
    .map(mergeAlike)
    .sort((a, b) => rank(a).reduce((order, value, at) => order || value - (rank(b)[at] ?? 0), 0));
}

function mergeAlike(same: [LineFinding, ...LineFinding[]]): LineFinding {
  const first = same.find(({ leadsTo }) => !leadsTo) ?? same[0];
  // Each of the dummy's plays may tell of the same file, in other words.
  const losses = grouped(
    [first, ...same.filter(({ trial }) => trial === first.trial)],
    ({ lost, message }) => lost?.path ?? message,
  );
  const also = losses.slice(1).map(([{ message }]) => message);
  const calls = grouped(
    same.flatMap(({ calledFrom = [] }) => calledFrom),
    ({ file, line }) => `${file}:${line}`,
  );
  return {
    ...first,
    cards: [...new Set(same.flatMap(({ cards }) => cards))],
    rewrite: first.rewrite ?? same.find(({ rewrite }) => rewrite)?.rewrite,
    also: also.length > 0 ? also : undefined,
    calledFrom: calls.length > 0 ? calls.map(([call]) => call) : undefined,
  };
}

function listSightings(trial: TrialResult): LineFinding[] {
  const { skill, skillKind, skillPath, subject, simulated, card, id, checks, untested = [] } = trial;
  const about = { skillKind, skillPath, subject, simulated, cards: [card], trial: id };
  const judged = checks.flatMap((check) =>
    listObserved(check).flatMap(({ status, code, message, blame, lost, output, rewrite }) => {
      const fails = check.gate && status === 'fail';
      const waived = fails ? undefined : trial.waivers.find((waiver) => waiver.check === check.id)?.reason;
      const sentences = [
        message,
        blame?.script && `It happened in ${blame.script}.`,
        // The judge quotes a waiver only where it turned a failure into a warning.
        waived !== undefined && !message.includes(waived) && `Waived: ${waived}`,
      ];
      return listSites(blame).map(
        (site): LineFinding => ({
          skill,
          ...site,
          status: fails ? 'fail' : 'warn',
          check: check.id,
          code,
          message: sentences.filter(Boolean).join(' '),
          ...about,
          lost,
          output,
          guard: (fails && trial.guard) || undefined,
          rewrite,
          waived,
        }),
      );
    }),
  );
  return [
    ...judged,
    ...(trial.guarded?.failures ?? []).map(
      ({ file, line, event, reason }): LineFinding => ({
        ...{ skill, file, line, command: `${event} hook`, status: 'warn', check: NOT_TESTED, code: 'guard-failed' },
        message: `The guard failed, so it guards nothing there: ${reason}`.replace(/\.?$/, '.'),
        next: 'Correct that, and run again.',
        ...about,
      }),
    ),
    ...untested.map((line) => ({ skill, ...line, check: NOT_TESTED, code: line.code ?? NOT_TESTED, ...about })),
  ];
}

/** A failed check is never left without a finding. */
function listObserved({ id, status, message, blame, findings }: SuggestedCheck): SuggestedFinding[] {
  const lacking = status === 'fail' && !findings.some((finding) => finding.status === 'fail');
  return lacking ? [{ status, code: id, subject: id, message, blame }, ...findings] : findings;
}

/** The blamed line, and each line of a bundled script that led from there to the change. */
function listSites(blame: Blame | undefined): Site[] {
  if (!blame) return [{}];
  const { file, line, part, commands, filled, scriptLines = [] } = blame;
  const command = part ?? commands[0];
  const overlapping = commands.length > 1 ? commands.slice(1) : undefined;
  if (file === undefined || line === undefined || command === undefined) return [{ command, overlapping }];
  if (scriptLines.length === 0) return [{ file, line, command, filled, overlapping }];
  const chain = [{ file, line, command }, ...scriptLines];
  return chain.map((each, at) => ({
    ...each,
    filled: at === 0 ? filled : undefined,
    calledFrom: chain.slice(0, at),
    leadsTo: at < scriptLines.length ? chain.at(-1) : undefined,
  }));
}
