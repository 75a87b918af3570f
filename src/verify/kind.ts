import type { BundleRecord } from '../evidence/bundle/format.ts';
import type { BlobReader } from '../evidence/record.ts';

/** The rest of a bundle, whose hashes and links all hold. */
export interface Context {
  records: ReadonlyMap<string, BundleRecord>;
  blob: BlobReader;
  /** Whether a record is a parent of the exported one, and so may lack children. */
  isParent(id: string): boolean;
}

/** One thing that was worked out again from the evidence. */
export interface Recheck {
  check: string;
  /** How the record disagrees with its evidence. Left out when they agree. */
  differs?: string | undefined;
  /** Why it could not be worked out, although nothing is wrong. */
  lacking?: string | undefined;
  /** Some of the evidence that it rests on holds a mask. Only then may the bundle call it not recomputable. */
  masked?: boolean;
  /** The record's outcome doesn't rest on it. */
  incidental?: boolean;
}

/** Checks what one kind of record says against its evidence. It may throw on events that make no sense. */
export type Verifier = (record: BundleRecord, context: Context) => Recheck[];

export function compared(check: string, recorded: unknown, derived: unknown): Recheck {
  if (recorded === derived) return { check };
  const [said, found] = [recorded, derived].map((value) => JSON.stringify(value ?? null));
  return { check, differs: `Its ${check} is given as ${said}, but the evidence gives ${found}.` };
}

export const bodiesOf = <Body>({ events }: BundleRecord): Body[] => events.map(({ body }) => body as Body);

export function childrenOf({ id }: BundleRecord, { records }: Context): BundleRecord[] {
  return [...records.values()].filter(({ parent }) => parent === id);
}
