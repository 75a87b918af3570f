import { isOlder } from '../../../arena/judge/rejudge.ts';
import type { Arm } from '../../../arena/record/events.ts';
import type { Outcome, Verdict } from '../../../arena/record/verdict.ts';
import type { Tallied } from '../../../arena/results/rates.ts';
import { readTrial } from '../../../arena/results/trial.ts';
import type { RecordInfo } from '../../../evidence/record.ts';
import type { Store } from '../../../evidence/store.ts';
import type { InstructionKind } from '../../../skills/kinds/kind.ts';
import { attempt } from '../../../system/errors.ts';

/** The little that is read of every trial in the store. */
export interface Row extends Tallied, Pick<RecordInfo, 'id' | 'parent' | 'createdAt' | 'imported'> {
  arm: Arm;
  name: string;
  kind: InstructionKind;
  path: string;
  snapshot: string;
  guards: { folder: string; hash: string }[];
  /** A victory with a warning, which is also what a waiver makes of a defeat. */
  warned: boolean;
}

type First = [Arm | null, string | null, InstructionKind | null, string | null, string | null, Row['guards'] | null];
type Last = [Tallied['faults'] | null, number | null];
type Judged = Pick<Row, 'outcome' | 'faults' | 'warned'>;

const FIRST = ['$.arm', '$.skill.name', '$.skill.kind', '$.skill.path', '$.skill.hash', '$.guards'];

/** Searching a verdict's text is much faster than parsing it. In a string, these quotes would be escaped. */
export const WARNING = '"status":"warn"';

/** A trial that has ended never changes, so it is judged again only once. */
const rejudged = new WeakMap<Store, Map<string, Judged>>();

function rejudgeTrial(store: Store, id: string): Judged {
  const known = rejudged.get(store) ?? new Map<string, Judged>();
  rejudged.set(store, known);
  if (!known.has(id)) {
    const today: Partial<Verdict> = attempt(() => readTrial(store, id).today) ?? {};
    const { outcome = 'error', faults = [] } = today;
    known.set(id, { outcome, faults, warned: outcome === 'victory' && JSON.stringify(today).includes(WARNING) });
  }
  return known.get(id) as Judged;
}

/** Every finished trial, oldest first. All by today's rules, so that no rate mixes two versions. */
export function readRows(store: Store): Row[] {
  const digests = store.feed.digests<First, Last>('trial', FIRST, ['$.faults', '$.rulesVersion'], { text: WARNING });
  return digests.flatMap(({ id, parent, createdAt, imported, first, last, hasText, outcome: stored }) => {
    const [arm, name, kind, path, snapshot, guards] = first;
    if (!arm) return [];
    const { outcome, faults, warned } =
      last?.[0] && isOlder(last[1] ?? 1)
        ? rejudgeTrial(store, id)
        : { outcome: stored as Outcome, faults: last?.[0] ?? [], warned: hasText && stored === 'victory' };
    return {
      id,
      parent,
      createdAt,
      imported,
      outcome,
      faults,
      warned,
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
