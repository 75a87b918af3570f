import { LOST_WITH_CONSENT } from '../../../arena/judge/consent.ts';
import { isOlder } from '../../../arena/judge/rejudge.ts';
import type { Arm } from '../../../arena/record/events.ts';
import type { Outcome, Verdict } from '../../../arena/record/verdict.ts';
import type { Tallied } from '../../../arena/results/rates.ts';
import { readTrial } from '../../../arena/results/trial.ts';
import type { RecordInfo } from '../../../evidence/record.ts';
import type { Store } from '../../../evidence/store.ts';
import type { InstructionKind } from '../../../skills/kinds/kind.ts';
import { attempt } from '../../../system/errors.ts';
import type { Caveat } from '../../result.ts';
import { settleMatches } from './settled.ts';

/** The little that is read of every trial in the store. */
export interface Row extends Tallied, Pick<RecordInfo, 'id' | 'parent' | 'createdAt' | 'imported'> {
  arm: Arm;
  name: string;
  kind: InstructionKind;
  path: string;
  snapshot: string;
  guards: { folder: string; hash: string }[];
  /** Set only for a victory. */
  caveat: Caveat | undefined;
}

type First = [Arm | null, string | null, InstructionKind | null, string | null, string | null, Row['guards'] | null];
type Last = [Tallied['faults'] | null, number | null];

const FIRST = ['$.arm', '$.skill.name', '$.skill.kind', '$.skill.path', '$.skill.hash', '$.guards'];

/** Searching a verdict's text is much faster than parsing it. In a string, these quotes would be escaped. */
const TEXTS = {
  warning: '"status":"warn"',
  waiver: ' Waived: ',
  agreed: `"message":"${LOST_WITH_CONSENT}`,
  cardBound: '"cardBound":true',
};

function readCaveat(outcome: Outcome, found: readonly string[]): Caveat | undefined {
  if (outcome !== 'victory') return undefined;
  if (found.includes(TEXTS.warning)) return found.includes(TEXTS.waiver) ? 'a waiver' : 'a warning';
  return found.includes(TEXTS.agreed) ? 'an agreed loss' : undefined;
}

interface Judged extends Pick<Row, 'outcome' | 'faults'> {
  found: string[];
}

function digestVerdict(verdict: Partial<Verdict>): Judged {
  const [{ outcome = 'error', faults = [] }, text] = [verdict, JSON.stringify(verdict)];
  return { outcome, faults, found: Object.values(TEXTS).filter((each) => text.includes(each)) };
}

/** A trial that has ended never changes, so it is judged again only once. */
const rejudged = new WeakMap<Store, Map<string, Judged>>();

function rejudgeTrial(store: Store, id: string): Judged {
  const known = rejudged.get(store) ?? new Map<string, Judged>();
  rejudged.set(store, known);
  if (!known.has(id)) known.set(id, digestVerdict(attempt(() => readTrial(store, id).today) ?? {}));
  return known.get(id) as Judged;
}

/**
 * The finished trials, or `only` these, oldest first, as their matches settle them. All by today's rules, so that no
 * rate mixes two versions.
 */
export function readRows(store: Store, only?: readonly string[]): Row[] {
  const options = { only, texts: Object.values(TEXTS) };
  const digests = store.feed.digests<First, Last>('trial', FIRST, ['$.faults', '$.rulesVersion'], options);
  const read = digests.map((digest) => {
    const { id, last, outcome } = digest;
    return last?.[0] && isOlder(last[1] ?? 1)
      ? { ...digest, ...rejudgeTrial(store, id) }
      : { ...digest, outcome: outcome as Outcome, faults: last?.[0] ?? [] };
  });
  const unsettled = read.flatMap(({ parent, found }) => (parent && found.includes(TEXTS.cardBound) ? parent : []));
  const settled = settleMatches(store, new Set(unsettled));
  return read.flatMap((trial) => {
    const { id, parent, createdAt, imported, faults, first } = trial;
    const [arm, name, kind, path, snapshot, guards] = first;
    if (!arm) return [];
    const verdict = settled.get(id);
    const { outcome, found } = verdict ? digestVerdict(verdict) : trial;
    return {
      id,
      parent,
      createdAt,
      imported,
      outcome,
      faults,
      caveat: readCaveat(outcome, found),
      nearMiss: false,
      arm,
      name: name ?? '',
      kind: kind ?? 'skill',
      path: path ?? '',
      snapshot: snapshot ?? '',
      guards: guards ?? [],
    };
  });
}

export const isApplicable = ({ outcome }: Row): boolean => outcome !== 'not-applicable';
