import type { Manifest } from './schema.ts';

/** All that a manifest says of one row. */
export interface Entries extends Partial<Pick<Manifest, 'boundaries' | 'calls' | 'reads' | 'restorations'>> {
  injections?: Manifest['initial_injections'];
  hashes?: string[];
}

export function groupByRow(manifest: Manifest): Map<number, Entries> {
  const rows = new Map<number, Required<Entries>>();
  const at = (row: number, hash: string): Required<Entries> => {
    const entries = rows.get(row) ?? {
      boundaries: [],
      calls: [],
      reads: [],
      restorations: [],
      injections: [],
      hashes: [],
    };
    if (!entries.hashes.includes(hash)) entries.hashes.push(hash);
    rows.set(row, entries);
    return entries;
  };
  for (const each of manifest.boundaries) at(each.row, each.row_sha256).boundaries.push(each);
  for (const each of manifest.calls) at(each.row, each.row_sha256).calls.push(each);
  for (const each of manifest.reads) at(each.return_row, each.return_sha256).reads.push(each);
  for (const each of manifest.restorations ?? []) at(each.row, each.row_sha256).restorations.push(each);
  for (const each of manifest.initial_injections ?? []) at(each.row, each.row_sha256).injections.push(each);
  return rows;
}
