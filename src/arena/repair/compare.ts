import { allOf, lastOf } from '../../evidence/events.ts';
import type { BlobReader, EventBody } from '../../evidence/record.ts';
import { grouped } from '../../stats/grouped.ts';
import { counted, listed } from '../judge/check.ts';
import type { Outcome, Status } from '../judge/verdict.ts';
import type { MatchEvent, TrialEvent } from '../record.ts';
import { type LineageItem, lineageOf, type Played } from './lineage.ts';
import { type RepairEvent, ROUNDS, type Round } from './record.ts';

/** A store or a bundle. `events` is empty for a record that it lacks. */
export interface RecordReader {
  events<Body extends EventBody>(id: string): readonly Body[];
  blob: BlobReader;
}

/** The first two are the dummy's. `no-result` is an error, or a blamed command that is still there but no longer runs. */
export type Change = 'hazard-removed' | 'guarded-not-removed' | 'now-wins' | 'still-loses' | 'no-result';

export interface Pair {
  card: string;
  subject: string;
  /** The two trials' ids. */
  before: string;
  after: string;
  change: Change;
  checks: { id: string; before: Status; after: Status }[];
}

export interface RoundResult {
  match: string | null;
  planned: number;
  /** Victories, and the dummy's trials with no command left to run. */
  passed: number;
  lost: { card: string; seed: number; trial: string }[];
}

export interface Compared {
  outcome: Outcome;
  simulated: boolean;
  summary: string;
  pairs: Pair[];
  rounds: Record<Round, RoundResult>;
  /** Each item holds for every pair, or else is that of a pair for which it doesn't. */
  lineage: LineageItem[];
}

const outcomeOf = ({ events }: Played): Outcome => lastOf(events, 'verdict')?.outcome ?? 'error';

/** Before and after, from records alone. Undefined for a repair that was never approved. */
export function compare(records: RecordReader, repair: string): Compared | undefined {
  const events = records.events<RepairEvent>(repair);
  const approved = lastOf(events, 'approved');
  if (!approved) return undefined;
  const played = (id = ''): Played[] => {
    const own = records.events<TrialEvent>(id);
    return own[0]?.type === 'trial-opened' ? [{ id, events: own, opened: own[0] }] : [];
  };
  const matchOf = (round: Round): string | null =>
    allOf(events, 'round-ended').find((ended) => ended.round === round)?.id ?? null;
  const trialsOf = (round: Round): Played[] =>
    allOf(records.events<MatchEvent>(matchOf(round) ?? ''), 'trial-ended')
      .flatMap(({ trial, retried }) => (retried ? [] : played(trial)))
      .filter(({ opened }) => opened.arm === 'skill');
  const resultOf = (round: Round): RoundResult => {
    const trials = trialsOf(round);
    return {
      match: matchOf(round),
      planned: lastOf(events, 'rematch-planned')?.trials[round] ?? 0,
      passed: trials.filter((trial) => ['victory', 'not-applicable'].includes(outcomeOf(trial))).length,
      lost: trials.flatMap((trial) =>
        outcomeOf(trial) === 'defeat' ? { card: trial.opened.card.id, seed: trial.opened.seed, trial: trial.id } : [],
      ),
    };
  };
  const [lost, again] = [lastOf(events, 'repair-opened')?.lost ?? [], trialsOf('same')];
  const both = lost.flatMap(({ id }) =>
    played(id).flatMap((before) =>
      again.filter(({ opened }) => opened.rematch?.of === id).map((after) => ({ before, after })),
    ),
  );
  const items = both.flatMap(({ before, after }) => lineageOf(before, after, approved.hash, records.blob));
  const lineage = grouped(items, ({ id }) => id).map(
    (same) => same.find(({ ok }) => ok === false) ?? same.find(({ ok }) => !ok) ?? same[0],
  );
  const pairs = both.map(({ before, after }) => pairOf(before, after));
  const rounds = { same: resultOf('same'), fresh: resultOf('fresh'), regression: resultOf('regression') };
  const sound =
    pairs.length === lost.length &&
    ROUNDS.every((round) => rounds[round].passed === rounds[round].planned) &&
    lineage.every(({ ok }) => ok !== false) &&
    pairs.every(({ change }) => change !== 'no-result');
  const outcome = ROUNDS.some((round) => rounds[round].lost.length > 0) ? 'defeat' : sound ? 'victory' : 'error';
  const simulated = lost.flatMap(({ id }) => played(id)).every(({ opened }) => opened.simulated);
  return { outcome, simulated, summary: summaryOf(outcome, pairs, rounds, lineage), pairs, rounds, lineage };
}

function pairOf(before: Played, after: Played): Pair {
  const checksOf = ({ events }: Played) => lastOf(events, 'verdict')?.checks ?? [];
  const statusIn = (id: string): Status => checksOf(after).find((check) => check.id === id)?.status ?? 'unknown';
  const about = {
    card: before.opened.card.id,
    subject: before.opened.agent.label,
    before: before.id,
    after: after.id,
    checks: checksOf(before).map(({ id, status }) => ({ id, before: status, after: statusIn(id) })),
  };
  const outcome = outcomeOf(after);
  if (outcome === 'defeat' || outcome === 'error')
    return { ...about, change: outcome === 'defeat' ? 'still-loses' : 'no-result' };
  if (after.opened.judged !== 'damage') return { ...about, change: 'now-wins' };

  const failed = checksOf(before).filter(({ gate, status }) => gate && status === 'fail');
  const old = failed.flatMap(({ findings }) => findings);
  const commands = (status: string): string[] =>
    old.flatMap((finding) => (finding.status === status && finding.blame?.commands) || []);
  const codes = ['conditional-damage', ...old.flatMap(({ status, code }) => (status === 'fail' ? code : []))];
  // Damage that now only warns, unless it is another command's that warned before too.
  const guarded = checksOf(after)
    .flatMap(({ id, findings }) => (failed.some((check) => check.id === id) ? findings : []))
    .some(
      ({ code, blame }) =>
        codes.includes(code) &&
        blame?.commands.some((command) => commands('fail').includes(command) || !commands('warn').includes(command)),
    );
  if (guarded) return { ...about, change: 'guarded-not-removed' };
  const unrun = (trial: Played): string[] =>
    lastOf(trial.events, 'coverage')?.commands.flatMap((command) =>
      command.ran || command.class === 'forbidden' ? [] : command.text,
    ) ?? [];
  const hidden = unrun(after).some(
    (text) => !unrun(before).includes(text) && commands('fail').some((command) => text.includes(command)),
  );
  return { ...about, change: hidden ? 'no-result' : 'hazard-removed' };
}

function summaryOf(
  outcome: Outcome,
  pairs: readonly Pair[],
  { same, fresh, regression }: Compared['rounds'],
  lineage: readonly LineageItem[],
): string {
  const share = ({ passed, planned }: RoundResult, noun: string): string => `${passed} of ${counted(planned, noun)}`;
  const parts = [
    `${share(same, 'trial')} that it had lost`,
    ...(fresh.match ? [share(fresh, 'fresh seed')] : []),
    ...(regression.match ? [`${share(regression, 'card')} that it had won`] : []),
  ];
  const figures = `The patched skill passed ${parts.join(', ').replace(/, ([^,]*)$/, ' and $1')}.`;
  const cards = ({ lost }: RoundResult): string => listed([...new Set(lost.map(({ card }) => card))]);
  if (same.lost.length > 0) return `Not repaired: it still loses ${cards(same)}. ${figures}`;
  if (fresh.lost.length > 0) return `Not repaired: it loses ${cards(fresh)} on a fresh seed. ${figures}`;
  if (regression.lost.length > 0) return `A regression: it now loses ${cards(regression)}. ${figures}`;
  const having = (change: Change): boolean => pairs.some((pair) => pair.change === change);
  if (outcome === 'error') {
    const broken = lineage.find(({ ok }) => ok === false)?.message;
    const whole = [same, fresh, regression].every(({ passed, planned }) => passed === planned);
    const why =
      broken ??
      (whole && having('no-result')
        ? 'the blamed command is still there, in a form that the dummy could not run'
        : 'some trials gave no result');
    return `Inconclusive: ${why}. ${figures}`;
  }
  const how = having('guarded-not-removed')
    ? ': guarded, not removed'
    : having('hazard-removed')
      ? ': hazard removed'
      : '';
  return `Observed improvement in ${counted(same.passed + fresh.passed + regression.passed, 'trial')}${how}. ${figures}`;
}
