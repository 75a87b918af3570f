import { isOlder } from '../../arena/judge/rejudge.ts';
import type { WindowFacts } from '../../audit/judge/facts.ts';
import type { RecordInfo } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { grouped } from '../../stats/grouped.ts';
import { type ShownResult, showOutcome, showVictory } from '../result.ts';
import { readRows } from './scoreboard/rows.ts';

const PAGE = 25;

/** The start of a hash. A shorter word, such as a seed, would fit many by chance. */
const HASH = /^[0-9a-f]{4,64}$/;

/** Where a trial, a repair, a test of triggers and a contract name their snapshots. */
const SNAPSHOT_PATHS = ['$.skill.hash', '$.skill.before', '$.skill.after', '$.skillHash', '$.contract.skillHash'];

export interface Listed extends RecordInfo {
  /** Its outcome is the one that older rules recorded. Today's may be another. */
  olderRules?: true;
  /** How it reads, where `outcome` alone would mislead: a victory that is not a plain one, or a settled trial. */
  shown?: ShownResult;
}

interface Found extends Listed {
  /** The snapshots and audited skills that the search found, which a title doesn't show. */
  foundBy?: string[];
}

export interface History {
  page: number;
  pages: number;
  total: number;
  records: Found[];
}

/** Every record, newest first. Nothing is judged again. */
export const listRecords = (store: Store): Listed[] => markShown(store, markOlder(store, store.list()));

function markOlder(store: Store, records: readonly RecordInfo[]): Listed[] {
  const only = records.map(({ id }) => id);
  const older = new Set(
    store.feed
      .digests<unknown, [string, number | null]>('trial', ['$.type', '$.format'], ['$.type', '$.rulesVersion'], {
        only,
      })
      .flatMap(({ id, last }) => (last?.[0] !== 'verdict' || isOlder(last[1] ?? 1) ? id : [])),
  );
  // A match goes by its trials, and a repair by its rematch. Children are listed before their parents.
  const kinds = new Map(records.map(({ id, kind }) => [id, kind]));
  for (const { id, kind, parent } of records) {
    if (parent && older.has(id) && (kind === 'trial' || (kind === 'match' && kinds.get(parent) === 'repair')))
      older.add(parent);
  }
  return records.map((record) => (older.has(record.id) && record.outcome ? { ...record, olderRules: true } : record));
}

/** The snapshots that each record is about. A match has those of its trials. */
function listSnapshots(store: Store, all: readonly Listed[]): Map<string, Set<string>> {
  const ids = all.map(({ id }) => id);
  const opened = store.feed.openingValues<unknown[]>(ids, SNAPSHOT_PATHS);
  const snapshots = new Map(ids.map((id) => [id, new Set<string>()]));
  for (const { id, kind, parent } of all) {
    for (const hash of opened.get(id) ?? []) {
      if (typeof hash !== 'string') continue;
      snapshots.get(id)?.add(hash);
      if (kind === 'trial' && parent) snapshots.get(parent)?.add(hash);
    }
  }
  return snapshots;
}

function listAudited(store: Store, all: readonly Listed[]): Map<string, Set<string>> {
  const ids = all.flatMap(({ id, kind }) => (kind === 'audit' ? id : []));
  const audited = new Map(ids.map((id) => [id, new Set<string>()]));
  for (const [id, windows] of store.feed.eventValues<WindowFacts[]>(ids, 'recording-audited', '$.facts.windows')) {
    for (const { skill } of windows?.flatMap(({ requirements }) => requirements) ?? []) audited.get(id)?.add(skill);
  }
  return audited;
}

/** Matches, repairs and the like. A search also finds the trials inside them, and every word of it must be found. */
export function searchHistory(store: Store, search = '', wanted = 1): History {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const all = store.list();
  const found =
    words.length > 0 ? findRecords(store, all, words) : all.filter(({ kind, parent }) => !parent || kind === 'repair');
  const pages = Math.max(Math.ceil(found.length / PAGE), 1);
  const page = Math.min(wanted, pages);
  const shown = found.slice((page - 1) * PAGE, page * PAGE);
  // Verdicts are read only for this page's records and what lies in them.
  const ids = new Set(shown.map(({ id }) => id));
  for (const { id, parent } of all.toReversed()) if (parent && ids.has(parent)) ids.add(id);
  const within = all.filter(({ id }) => ids.has(id));
  const marked = new Map(markShown(store, markOlder(store, within)).map((record) => [record.id, record]));
  return { page, pages, total: found.length, records: shown.map((each) => ({ ...each, ...marked.get(each.id) })) };
}

/** A match goes by the trials that decide it. */
function markShown(store: Store, records: readonly Listed[]): Listed[] {
  const current = records.filter(({ olderRules }) => !olderRules).map(({ id }) => id);
  const rows = readRows(store, current);
  const deciding = grouped(
    rows.filter(({ arm }) => arm === 'skill'),
    ({ parent }) => parent ?? '',
  );
  const [matches, trials] = [
    new Map(deciding.map((own) => [own[0].parent, own])),
    new Map(rows.map((row) => [row.id, row])),
  ];
  const rounds = store.feed.openingValues<[round: string | null]>(
    deciding.map(([{ id }]) => id),
    ['$.rematch.round', '$.type'],
  );
  // A repair goes by the rounds of its patched skill.
  for (const { id, kind, parent } of records) {
    const own = kind === 'match' && matches.get(id);
    const round = own && rounds.get(own[0].id)?.[0];
    if (own && round && round !== 'original') matches.set(parent, [...own, ...(matches.get(parent) ?? [])]);
  }
  return records.map((record) => {
    const [trial, own] = [trials.get(record.id), matches.get(record.id)];
    if (trial && trial.outcome !== record.outcome) return { ...record, shown: showOutcome(trial.outcome, []) };
    const won = record.outcome === 'victory' && !record.olderRules && (trial ? [trial] : own);
    const shown = won && showVictory(won);
    return shown && shown.look !== 'victory' ? { ...record, shown } : record;
  });
}

function findRecords(store: Store, all: readonly Listed[], words: readonly string[]): Found[] {
  const hashes = words.filter((word) => HASH.test(word));
  const snapshots = hashes.length > 0 ? listSnapshots(store, all) : undefined;
  const audited = listAudited(store, all);
  return all.flatMap((record) => {
    const { id, kind, state, outcome, title, createdAt } = record;
    const own = [...(snapshots?.get(id) ?? [])].filter((hash) => hashes.some((word) => hash.startsWith(word)));
    const skills = [...(audited.get(id) ?? [])].filter((name) =>
      words.some((word) => name.toLowerCase().includes(word)),
    );
    const text = [id, kind, state, outcome, title, createdAt.slice(0, 10), ...skills].join(' ').toLowerCase();
    const isFound = (word: string): boolean =>
      text.includes(word) || (hashes.includes(word) && own.some((hash) => hash.startsWith(word)));
    const foundBy = [...own.map((hash) => `snapshot ${hash.slice(0, 8)}`), ...skills.map((name) => `skill ${name}`)];
    return words.every(isFound) ? { ...record, ...(foundBy.length > 0 && { foundBy }) } : [];
  });
}
