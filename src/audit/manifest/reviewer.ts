import { sha256 } from '../../system/sha256.ts';
import { listAttempts } from '../content/attempts.ts';
import { type Guide, toRequirement } from '../content/guide.ts';
import { assessRestored } from '../content/restored.ts';
import { oddity } from '../judge/explain.ts';
import type { RecordingFacts } from '../judge/facts.ts';
import type { Call, Item, Return } from '../read/items.ts';
import type { RowVisitor } from '../read/rows.ts';
import { Windows } from '../windows.ts';
import { checkClaims } from './claims.ts';
import { Invalid, type Manifest } from './schema.ts';

/** All that a manifest says of one row. */
export interface Entries extends Partial<Pick<Manifest, 'boundaries' | 'calls' | 'reads' | 'restorations'>> {
  injections?: Manifest['initial_injections'];
  hashes?: string[];
}

/** These make only their own window inconclusive. Any other odd row voids a reviewed audit. */
const CONFINED = ['unknown_response_item', 'context_rewritten', 'unresolved_call', 'recording_gap'];

const oddRowError = (code: string, row: number): Invalid =>
  new Invalid(code, `Row ${row} ${oddity(code)}. Audit the recording without --manifest.`, row);

const rowError = (what: string, row: number): Invalid =>
  new Invalid('manifest_row_mismatch', `Row ${row} is not the ${what} that the manifest says. Correct it.`, row);

const omittedError = (row: number): Invalid =>
  new Invalid('omitted_boundary', `The manifest omits the compaction at row ${row}. Add it.`, row);

/** Holds a recording against a reviewed manifest, up to the first thing that voids it. */
export class Reviewer implements RowVisitor {
  readonly careful = true;
  readonly windows = new Windows();
  readonly injections: RecordingFacts['initialInjections'] = [];
  invalid: Invalid | undefined;
  /** An event that tells of a compaction, which must be listed before the next call. */
  private announced: number | undefined;
  private readonly pending: Map<number, Entries>;

  constructor(
    manifest: Manifest,
    private readonly guides: ReadonlyMap<string, Guide>,
  ) {
    this.pending = groupByRow(manifest);
  }

  visit(row: number, items: readonly Item[], line: Buffer): void {
    if (this.invalid) return;
    const entries = this.pending.get(row) ?? {};
    this.pending.delete(row);
    try {
      if (entries.hashes?.some((hash) => hash !== sha256(line)))
        throw new Invalid('row_hash_mismatch', `Row ${row} is not the row that was reviewed. Review it again.`, row);
      for (const item of items) {
        if (item.type !== 'odd') continue;
        if (!CONFINED.includes(item.code)) throw oddRowError(item.code, row);
        this.windows.odd(row, item.code);
      }
      this.onBoundary(row, items, entries);
      this.onTexts(row, items, entries);
      const has = (type: string, id: string): boolean =>
        items.some((item) => item.type === type && 'id' in item && item.id === id);
      if (entries.calls?.some(({ call_id }) => !has('call', call_id))) throw rowError('call', row);
      if (entries.reads?.some(({ call_id }) => !has('return', call_id))) throw rowError('result', row);
      for (const item of items) {
        if (item.type === 'call') this.onCall(row, item, entries);
        if (item.type === 'return') this.onReturn(row, item, entries);
      }
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      this.invalid = error;
    }
  }

  /** What the end of the recording leaves undone. */
  unfinished(): Invalid | undefined {
    const [[opened], [row]] = [this.windows.open.values(), this.pending.keys()];
    return (
      (opened && oddRowError('unpaired_call', opened.row)) ?? (row === undefined ? undefined : rowError('row', row))
    );
  }

  private guide(id: string): Guide {
    return this.guides.get(id) as Guide;
  }

  private onBoundary(row: number, items: readonly Item[], { boundaries: [boundary] = [] }: Entries): void {
    const has = (type: Item['type']): boolean => items.some((item) => item.type === type);
    if (!boundary) {
      if (this.announced !== undefined && has('call')) throw omittedError(this.announced);
      if (items.some((item) => item.type === 'boundary' && item.announced)) this.announced = row;
      else if (has('boundary')) throw omittedError(row);
      return;
    }
    this.announced = undefined;
    const fits = {
      native_compacted: has('boundary'),
      supplied_context_summary: has('message'),
      supplied_truncation: !has('call'),
    };
    if (!fits[boundary.kind]) throw rowError('kind of boundary', row);
    const needs = boundary.requirements.map(({ file, policy }) => toRequirement(this.guide(file), policy));
    this.windows.begin(row, boundary.kind, needs);
  }

  private onTexts(row: number, items: readonly Item[], { injections = [], restorations = [] }: Entries): void {
    const window = this.windows.list.at(-1);
    for (const { file, block, output_range } of injections) {
      const text = items.find((item) => item.type === 'message')?.texts[block];
      if (text === undefined || window) throw rowError('user message before the first boundary', row);
      const exact =
        Buffer.from(text)
          .subarray(...output_range)
          .toString() === this.guide(file).text;
      this.injections.push({ row, file, exact });
    }
    for (const { file } of restorations) {
      const found = items.flatMap(
        (item) => (item.type === 'loaded' && assessRestored(item, this.guide(file), row)) || [],
      );
      if (!window || found.length === 0) throw rowError('restored text', row);
      window.attempts.push(...found);
    }
  }

  private onCall(row: number, call: Call, { calls = [] }: Entries): void {
    const disposition = calls.find(({ call_id }) => call_id === call.id)?.disposition;
    if (!disposition && this.windows.list.length > 0)
      throw new Invalid('unreviewed_call', `The manifest omits the call at row ${row}. Add it.`, row);
    this.windows.called(row, call, () => disposition ?? 'unresolved');
  }

  private onReturn(row: number, item: Return, { reads = [] }: Entries): void {
    const opened = this.windows.returned(item);
    if (!opened) throw oddRowError('unpaired_call', row);
    this.windows.readIds.add(item.id);
    if (!opened.window) return;
    const response = item.decode(opened.call.tool);
    const own = reads.filter(({ call_id }) => call_id === item.id);
    const { claims, near, tooDeep } = checkClaims(own, response, this.guides, row);
    if (tooDeep) this.windows.odd(row, 'escapes_too_deep');
    opened.window.attempts.push(...listAttempts(response, claims, near, { callRow: opened.row, returnRow: row }));
  }
}

function groupByRow(manifest: Manifest): Map<number, Entries> {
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
