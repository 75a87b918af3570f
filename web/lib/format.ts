import { lookUpKind, type RecordKind } from '../../src/evidence/record.ts';

export { percent } from '../../src/stats/rates.ts';

export const short = (hash: string): string => hash.slice(0, 8);

let times: Intl.DateTimeFormat | undefined;

/** A formatter is slow to make, so one serves every row. */
export function when(time: string): string {
  times ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return Number.isNaN(Date.parse(time)) ? time : times.format(new Date(time));
}

/** The screen for each kind of record. `records` only says how to read it in a terminal. */
const FOLDERS: Record<RecordKind, string> = {
  match: 'matches',
  trial: 'trials',
  triggers: 'records',
  diagnosis: 'records',
  repair: 'repairs',
  apply: 'records',
  contract: 'records',
  reading: 'records',
  audit: 'audits',
  smoke: 'smokes',
  retirement: 'records',
  screening: 'screenings',
  fix: 'fixes',
  'fix-patch': 'fixes',
  'journey-plan': 'journey-plans',
  journey: 'journeys',
  'journey-review': 'records',
  'journey-export': 'records',
  'journey-demo': 'records',
};

export const pathOf = ({ id, kind }: { id: string; kind: string }): string =>
  `/${lookUpKind(FOLDERS, kind) ?? 'records'}/${id}`;

export const evidenceOf = (trial: string, step?: number): string =>
  `/trials/${trial}/evidence${step === undefined ? '' : `/${step}`}`;

/** For lists whose order is fixed and whose items have no id. */
export function numbered<T>(items: readonly T[]): [number, T][] {
  return [...items.entries()];
}
