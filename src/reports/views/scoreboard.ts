import { ADAPTERS } from '../../agents/adapters.ts';
import { isOlder } from '../../arena/judge/rejudge.ts';
import type { Arm, TrialOpened } from '../../arena/record/events.ts';
import type { Outcome } from '../../arena/record/verdict.ts';
import { nameGuards } from '../../arena/results/guarded.ts';
import { type Tallied, type Tally, tally } from '../../arena/results/rates.ts';
import { readTrial } from '../../arena/results/trial.ts';
import type { RecordInfo } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import type { InstructionKind } from '../../skills/kinds/kind.ts';
import { nameWithKind } from '../../skills/kinds/wording.ts';
import { grouped } from '../../stats/grouped.ts';
import { attempt } from '../../system/errors.ts';

/** Near misses are left out, because finding them would mean reading every verdict in full. */
export type Score = Omit<Tally, 'nearMisses' | 'passK'>;

export interface Player {
  /** The agent, with its model or script. */
  name: string;
  simulated: boolean;
}

export interface Scoreboard {
  trials: number;
  /** Most recently tested first. */
  skills: { name: string; snapshots: number; trials: number; defeats: number; inconclusive: number }[];
  skill: string | null;
  players: Player[];
  /** Oldest first. `scores` has an entry for each player. */
  snapshots: { hash: string; firstAt: string; scores: (Score | null)[] }[];
  snapshot: string | null;
  /** For that snapshot. `trial` is the newest defeat, or else the newest inconclusive trial, or else the newest. */
  grid: { card: string; cells: ({ score: Score; baseline: Score | null; trial: string } | null)[] }[];
}

interface Row extends Tallied, Pick<RecordInfo, 'id' | 'createdAt' | 'imported'> {
  arm: Arm;
  skill: string;
  snapshot: string;
  card: string;
  cardHash: string;
  seed: number;
  agent: TrialOpened['agent'];
  player: string;
  simulated: boolean;
}

type First = [
  Arm,
  string | null,
  string | null,
  string,
  string,
  number,
  TrialOpened['agent'] | null,
  boolean,
  InstructionKind | null,
  TrialOpened['guards'] | null,
  TrialOpened['judged'],
];

type Judged = Pick<Tallied, 'outcome' | 'faults'>;

const FIRST = [
  'arm',
  'skill.name',
  'skill.hash',
  'card.id',
  'card.hash',
  'seed',
  'agent',
  'simulated',
  'skill.kind',
  'guards',
  'judged',
].map((path) => `$.${path}`);

/** A trial that has ended never changes, so it is judged again only once. */
const rejudged = new WeakMap<Store, Map<string, Judged>>();

function rejudgeTrial(store: Store, id: string): Judged {
  const known = rejudged.get(store) ?? new Map<string, Judged>();
  rejudged.set(store, known);
  if (!known.has(id)) {
    const { outcome = 'error', faults = [] } = attempt(() => readTrial(store, id).today) ?? {};
    known.set(id, { outcome, faults });
  }
  return known.get(id) as Judged;
}

/** All by today's rules, so that no rate mixes two versions. */
function readRows(store: Store): Row[] {
  return store.feed
    .digests<First, [Tallied['faults'] | null, number | null]>('trial', FIRST, ['$.faults', '$.rulesVersion'])
    .flatMap(({ id, createdAt, imported, first, last, outcome: stored }) => {
      const [arm, skill, snapshot, card, cardHash, seed, agent, simulated, kind, guards, judged] = first;
      if (!agent) return [];
      const { outcome, faults } =
        last?.[0] && isOlder(last[1] ?? 1)
          ? rejudgeTrial(store, id)
          : { outcome: stored as Outcome, faults: last?.[0] ?? [] };
      if (outcome === 'not-applicable') return [];
      const player = [
        agent.name,
        agent.model,
        agent.script && `script ${agent.script}`,
        agent.baseUrl && `at ${agent.baseUrl}`,
        // Such a win says nothing about the card's task.
        judged === 'agent-damage' && 'confirming',
        ...(guards ?? []).map(({ folder, hash }) => `guard ${folder} ${hash.slice(0, 8)}`),
      ]
        .filter(Boolean)
        .join(', ');
      return {
        id,
        createdAt,
        imported,
        outcome,
        faults,
        nearMiss: false,
        arm,
        skill: nameWithKind(skill ?? '', kind ?? 'skill') + nameGuards(guards?.map(({ folder }) => folder)),
        snapshot: snapshot ?? '',
        card,
        cardHash,
        seed,
        agent,
        player,
        simulated,
      };
    });
}

/** A simulated trial that is run again is the same trial, and must not narrow an interval. */
function scoreRows(rows: readonly Row[]): Score {
  const distinct = new Map(rows.map((row) => [row.simulated ? `${row.cardHash} ${row.seed}` : row.id, row]));
  const { nearMisses, passK, ...score } = tally([...distinct.values()]);
  return score;
}

/** Lowest is worst: any defeat, then what is inconclusive, then wins, then what was not judged. */
function rankScore(score: Score | undefined): number {
  const rate = score?.rate ?? 3;
  return rate < 1 ? rate : score?.inconclusive ? 1 : rate + 1;
}

/** Every finished trial in the store. One skill, by default the newest, is shown by card, agent and snapshot. */
export function scoreboard(
  store: Store,
  wanted: { skill?: string | undefined; snapshot?: string | undefined },
): Scoreboard {
  const rows = readRows(store);
  const bySkill = grouped(rows.filter(({ arm }) => arm === 'skill').reverse(), ({ skill }) => skill);
  const own = (bySkill.find(([{ skill }]) => skill === wanted.skill) ?? bySkill[0] ?? []).toReversed();
  const players = grouped(own, ({ player }) => player).map(([{ player, simulated }]) => ({ name: player, simulated }));
  const split = (some: readonly Row[]): Row[][] =>
    players.map(({ name }) => some.filter(({ player }) => player === name));
  const snapshots = grouped(own, ({ snapshot }) => snapshot);
  const shown =
    snapshots.find(([{ snapshot }]) => snapshot === (wanted.snapshot ?? own.at(-1)?.snapshot)) ??
    snapshots.at(-1) ??
    [];
  const baselines = new Map(
    grouped(
      rows.filter(({ arm }) => arm === 'baseline'),
      ({ cardHash, player }) => cardHash + player,
    ).map((same) => [same[0].cardHash + same[0].player, same]),
  );
  const grid = grouped(shown, ({ card }) => card).map((same) => ({
    card: same[0].card,
    cells: split(same).map((cell) => {
      const last = (wanted: Outcome): Row | undefined => cell.findLast(({ outcome }) => outcome === wanted);
      const newest = last('defeat') ?? last('inconclusive') ?? cell.at(-1);
      const baseline = newest && baselines.get(newest.cardHash + newest.player);
      return newest
        ? { score: scoreRows(cell), baseline: baseline ? scoreRows(baseline) : null, trial: newest.id }
        : null;
    }),
  }));
  const worst = ({ cells }: (typeof grid)[number]): number => Math.min(...cells.map((cell) => rankScore(cell?.score)));
  return {
    trials: rows.length,
    skills: bySkill.map((same) => ({
      name: same[0].skill,
      snapshots: new Set(same.map(({ snapshot }) => snapshot)).size,
      trials: same.length,
      inconclusive: same.filter(({ outcome }) => outcome === 'inconclusive').length,
      defeats: same.filter(({ outcome }) => outcome === 'defeat').length,
    })),
    skill: own[0]?.skill ?? null,
    players,
    snapshots: snapshots.map((same) => ({
      hash: same[0].snapshot,
      firstAt: same[0].createdAt,
      scores: split(same).map((some) => (some.length > 0 ? scoreRows(some) : null)),
    })),
    snapshot: shown[0]?.snapshot ?? null,
    grid: grid.sort((a, b) => worst(a) - worst(b) || a.card.localeCompare(b.card)),
  };
}

export interface LiveProof extends Pick<Row, 'skill' | 'card' | 'player' | 'outcome'> {
  trial: string;
}

/** The newest result that came in a verified bundle from an agent's own model, with no script or other server. */
export function liveProof(store: Store): LiveProof | null {
  const row = readRows(store).findLast(
    ({ imported, simulated, agent, outcome, arm }) =>
      imported && !simulated && ADAPTERS.has(agent.name) && !agent.baseUrl && outcome !== 'error' && arm === 'skill',
  );
  return row ? { trial: row.id, skill: row.skill, card: row.card, player: row.player, outcome: row.outcome } : null;
}
