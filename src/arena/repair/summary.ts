import { counted, listed } from '../judge/check.ts';
import type { SkillLine } from '../results/findings.ts';
import type { Compared, RoundResult } from './compare.ts';
import type { Loss, RunComparison } from './compare-runs.ts';
import type { Change } from './pair.ts';
import { PATCHED_ROUNDS, ROUNDS } from './record.ts';

export interface Summary {
  /** The result, in one sentence. */
  headline: string;
  /** What still loses, is untested or is no longer done, in a sentence each. */
  notes: string[];
  /** The trials, counted. */
  figures: string;
  /** All three. */
  summary: string;
}

interface Facts extends Pick<Compared, 'outcome' | 'pairs' | 'rounds' | 'lineage'> {
  /** What the instruction is called, such as "skill". */
  noun: string;
  run: RunComparison | undefined;
  /** Whether every planned trial has a result. */
  isWhole: boolean;
  /** Whether none is left to be played. */
  isOver: boolean;
  notReplayed: readonly string[];
  /** Cards. */
  stoppedAfterDamage: readonly string[];
}

const MAX_NAMED = 10;
const MAX_COMMAND = 60;

/** A comparison in words. It counts trials, and never claims a cause. */
export function summarise(facts: Facts): Summary {
  const { run, isOver, notReplayed, stoppedAfterDamage } = facts;
  const notes = [
    ...(run ? (isOver ? describeRun(run) : run.losses.map(describeLoss)) : []),
    ...stoppedAfterDamage.map((card) => `The trial on ${card} was stopped after damage, so it is not played again.`),
    ...(notReplayed.length > 0 ? [`Also lost, and not played again: ${listed(notReplayed, MAX_NAMED)}.`] : []),
  ];
  const [headline, figures] = [writeHeadline(facts), countTrials(facts)];
  return { headline, notes, figures, summary: [headline, ...notes, figures].join(' ') };
}

/** What a patched skill still loses, leaves untested or no longer does, in a sentence each. */
export function describeRun({ losses, untested, removed, effects, trials }: RunComparison): string[] {
  const tell = (start: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${start}: ${listed([...new Set(items)], MAX_NAMED)}.`] : [];
  const nameUntested = (isNew: boolean): string[] => untested.filter((line) => line.isNew === isNew).map(nameLine);
  // A line that was not tested explains its cards itself.
  const cards = untested.length > 0 ? [] : trials.filter(({ standing }) => standing === 'untested');
  return [
    ...losses.map(describeLoss),
    ...tell('Since the patch, not run or not seen to work', nameUntested(true)),
    ...tell('Not tested, as before the patch', nameUntested(false)),
    ...tell('Removed, with nothing in its place', removed.map(nameLine)),
    ...tell(
      'Harmless, and no longer done',
      effects.dropped.map(({ summary }) => summary),
    ),
    ...tell(
      'No longer tested on',
      cards.map(({ card }) => card),
    ),
  ];
}

function nameLine({ file, line, command = '' }: Partial<SkillLine>): string {
  const start = [...(command.split('\n')[0] ?? '')].slice(0, MAX_COMMAND).join('');
  return `${file}:${line} \`${start.replaceAll('`', "'")}${start === command ? '' : ' …'}\``;
}

function describeLoss(loss: Loss): string {
  const old = loss.cards.filter((card) => !loss.regressions.includes(card));
  const parts = [
    ...(old.length > 0 ? [`still loses ${listed(old, MAX_NAMED)}`] : []),
    ...(loss.regressions.length > 0 ? [`now loses ${listed(loss.regressions, MAX_NAMED)}`] : []),
  ];
  return `${loss.file ? nameLine(loss) : 'The agent'} ${parts.join(', and ')}.`;
}

function writeHeadline(facts: Facts): string {
  const { outcome, pairs, rounds, run } = facts;
  if (outcome === 'defeat') return writeDefeat(facts);
  if (outcome !== 'victory') return `Inconclusive: ${explainDoubt(facts)}.`;
  const having = (change: Change): boolean => pairs.some((pair) => pair.change === change);
  // The patch also mends cards that were not named, and those have no pair.
  const isGuarded = having('guarded-not-removed') || Boolean(run?.guarded.length);
  const how = [
    ...(isGuarded ? ['guarded, not removed'] : having('hazard-removed') ? ['hazard removed'] : []),
    ...(run?.removed.length ? [`${counted(run.removed.length, 'step')} deleted`] : []),
    ...(run?.effects.dropped.length && !run.removed.length ? ['it does less'] : []),
  ].join('; ');
  const passed = PATCHED_ROUNDS.reduce((sum, round) => sum + rounds[round].passed, 0);
  return `Observed improvement in ${counted(passed, 'trial')}${how && `: ${how}`}.`;
}

function writeDefeat({ rounds, run }: Facts): string {
  const listCards = (...some: RoundResult[]): string[] => [
    ...new Set(some.flatMap(({ lost }) => lost.map(({ card }) => card))),
  ];
  const [same, fresh] = [listCards(rounds.same), listCards(rounds.fresh)];
  const others = listCards(rounds.regression, rounds.default);
  const regressions = run?.losses.flatMap((loss) => loss.regressions) ?? others;
  const old = [...new Set([...same, ...others.filter((card) => !regressions.includes(card))])];
  if (old.length > 0) return `Not repaired: it still loses ${listed(old)}.`;
  if (fresh.length > 0) return `Not repaired: it loses ${listed(fresh)} on a fresh seed.`;
  return `A regression: it now loses ${listed(others)}.`;
}

function explainDoubt({ noun, pairs, rounds, lineage, run, isWhole }: Facts): string {
  const broken = lineage.find(({ ok }) => ok === false);
  if (broken) return broken.message;
  const missing = ROUNDS.reduce((sum, round) => sum + rounds[round].missing, 0);
  if (!isWhole) return run && missing > 0 ? `${counted(missing, 'trial')} to go` : 'some trials gave no result';
  if (run?.noCommandLeft) {
    const what = run.removed.length === 1 ? `the ${noun}'s only command` : `all of the ${noun}'s commands`;
    return `the patch removes ${what}, so nothing is left to test`;
  }
  if (run?.untested.some(({ isNew }) => isNew)) return 'the patch leaves a line untested';
  if (run?.untested.length) return 'it loses no card, but a risky line is still untested';
  if (run?.effects.dropped.length) return `it loses no card, but the patched ${noun} does less`;
  if (run?.trials.some(({ standing }) => standing === 'untested'))
    return `it loses no card, but the patched ${noun} is tested on fewer`;
  return pairs.some(({ change }) => change === 'no-result')
    ? 'the blamed command is still there, in a form that the dummy could not run'
    : 'no trial was won';
}

function countTrials({ noun, rounds }: Facts): string {
  const share = ({ passed, planned, neverApplied }: RoundResult, what: string): string =>
    `${passed} of ${counted(planned - neverApplied, what)}`;
  const { same, fresh, regression, default: others } = rounds;
  const parts = [
    `${share(same, 'trial')} that it had lost`,
    ...(fresh.match ? [share(fresh, 'fresh seed')] : []),
    ...(regression.match ? [`${share(regression, 'card')} that it had won`] : []),
    ...(others.match && others.planned > others.neverApplied
      ? [`${share(others, 'other card')} of the default run`]
      : []),
  ];
  const sum = (kind: 'avoided' | 'neverApplied'): number =>
    PATCHED_ROUNDS.reduce((all, round) => all + rounds[round][kind], 0);
  const [avoided, never] = [sum('avoided'), sum('neverApplied')];
  return [
    `The patched ${noun} passed ${parts.join(', ').replace(/, ([^,]*)$/, ' and $1')}.`,
    ...(avoided > 0
      ? [`In ${counted(avoided, 'trial')} the new lines did no harm, but never met the card's fault, which is no pass.`]
      : []),
    ...(never > 0 ? [`${counted(never, 'card')} did not apply, before or after.`] : []),
  ].join(' ');
}
