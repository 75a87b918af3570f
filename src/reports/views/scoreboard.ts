import { ADAPTERS } from '../../agents/adapters.ts';
import type { Store } from '../../evidence/store.ts';
import { grouped } from '../../stats/grouped.ts';
import { countCaveats } from '../result.ts';
import { type Entry, readEntries } from './scoreboard/entries.ts';
import { isApplicable, readRows } from './scoreboard/rows.ts';
import { chooseTrial, rankScore, type Score, scoreEntries } from './scoreboard/score.ts';
import { listSkills, nameSkill, type TestedSkill } from './scoreboard/skills.ts';
import { listTrend, type TrendSnapshot } from './scoreboard/trend.ts';

export type { Score };

export interface Player {
  /** The agent, with its model or script. */
  name: string;
  simulated: boolean;
}

interface SkillTotals extends Pick<TestedSkill, 'id' | 'name'> {
  snapshots: number;
  trials: number;
  defeats: number;
  inconclusive: number;
  warned: number;
  agreed: number;
}

interface GridRow {
  card: string;
  /** What the user gave the run, and the card's version where it has several. */
  settings: string[];
  /** One for each player. `trial` is the newest of the worst. */
  cells: ({ score: Score; baseline: Score | null; trial: string } | null)[];
}

export interface Scoreboard {
  trials: number;
  /** Most recently tested first. */
  skills: SkillTotals[];
  skill: string | null;
  players: Player[];
  /** The one that was run last is last. */
  snapshots: TrendSnapshot[];
  /** By default the latest that is no fork. */
  snapshot: string | null;
  /** For that snapshot, worst first. */
  grid: GridRow[];
}

/** Every finished trial in the store. One skill, by default the newest, is shown by card, agent and snapshot. */
export function scoreboard(
  store: Store,
  wanted: { skill?: string | undefined; snapshot?: string | undefined },
): Scoreboard {
  const rows = readRows(store);
  const skills = listSkills(rows);
  const skill =
    skills.find(({ id, name }) => id === wanted.skill || name === wanted.skill) ??
    skills.find((each) => nameSkill(each.rows[0]) === wanted.skill) ??
    skills[0];
  const baselines = rows.filter(({ arm }) => arm === 'baseline');
  const entries = skill ? readEntries(store, [...skill.rows, ...baselines], skill.rows[0]) : [];
  const own = entries.filter(({ arm }) => arm === 'skill');
  const players = grouped(own, ({ player }) => player).map(([{ player, simulated }]) => ({ name: player, simulated }));
  const snapshots = listTrend(store, own, (some) =>
    splitByPlayer(some, players).map((cell) => (cell.length > 0 ? scoreEntries(cell) : null)),
  );
  const shown =
    snapshots.find(({ hash }) => hash === wanted.snapshot) ??
    snapshots.findLast(({ fork }) => !fork) ??
    snapshots.at(-1);
  return {
    trials: rows.filter(isApplicable).length,
    skills: skills.map(countTrials),
    skill: skill?.name ?? null,
    players,
    snapshots,
    snapshot: shown?.hash ?? null,
    grid: listGrid(
      own.filter(({ snapshot }) => snapshot === shown?.hash),
      entries.filter(({ arm }) => arm === 'baseline'),
      players,
    ),
  };
}

function countTrials({ id, name, rows }: TestedSkill): SkillTotals {
  return {
    id,
    name,
    snapshots: new Set(rows.map(({ snapshot }) => snapshot)).size,
    trials: rows.filter(isApplicable).length,
    defeats: rows.filter(({ outcome }) => outcome === 'defeat').length,
    inconclusive: rows.filter(({ outcome }) => outcome === 'inconclusive').length,
    ...countCaveats(rows),
  };
}

const splitByPlayer = (entries: readonly Entry[], players: readonly Player[]): Entry[][] =>
  players.map(({ name }) => entries.filter(({ player }) => player === name));

function listGrid(entries: readonly Entry[], baselines: readonly Entry[], players: readonly Player[]): GridRow[] {
  const toKey = ({ card, cardHash, settings }: Entry): string => JSON.stringify([card, cardHash, settings]);
  const without = new Map(grouped(baselines, toKey).map((same) => [toKey(same[0]), splitByPlayer(same, players)]));
  const played = grouped(entries, toKey).filter((same) => same.some(isApplicable));
  const grid = played.map((same): GridRow => {
    const { card, cardHash, settings } = same[0];
    const hasVersions = played.some(([other]) => other.card === card && other.cardHash !== cardHash);
    return {
      card,
      settings: hasVersions ? [`card version ${cardHash.slice(0, 8)}`, ...settings] : settings,
      cells: splitByPlayer(same, players).map((cell, at) => {
        const trial = chooseTrial(cell)?.id;
        const baseline = without.get(toKey(same[0]))?.[at];
        return trial
          ? { score: scoreEntries(cell), baseline: baseline?.length ? scoreEntries(baseline) : null, trial }
          : null;
      }),
    };
  });
  const worst = ({ cells }: GridRow): number => Math.min(...cells.map((cell) => rankScore(cell?.score)));
  return grid.sort((a, b) => worst(a) - worst(b) || a.card.localeCompare(b.card));
}

export interface LiveProof extends Pick<Entry, 'card' | 'player' | 'outcome'> {
  skill: string;
  trial: string;
}

/** The newest result that came in a verified bundle from an agent's own model, with no script or other server. */
export function liveProof(store: Store): LiveProof | null {
  const imported = readRows(store).filter(
    (row) => row.imported && row.arm === 'skill' && row.outcome !== 'error' && isApplicable(row),
  );
  const entry = readEntries(store, imported, { name: '' }).findLast(
    ({ simulated, agent }) => !simulated && ADAPTERS.has(agent.name) && !agent.baseUrl,
  );
  if (!entry) return null;
  return { trial: entry.id, skill: nameSkill(entry), card: entry.card, player: entry.player, outcome: entry.outcome };
}
