import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { CrashtestError, codeOf } from '../../system/errors.ts';
import { sha256 } from '../../system/sha256.ts';
import { classify } from '../calls/classify.ts';
import type { Claim } from '../content/claims.ts';
import { type Guide, toRequirement } from '../content/guide.ts';
import type { Range, RecordingFacts } from '../judge/facts.ts';
import type { Call, Response } from '../read/items.ts';
import type { Manifest } from './schema.ts';

const REASONS = {
  governed: 'By rule: it changes or runs something.',
  incidental: 'By rule: it only looks.',
  unresolved: 'No rule fits. Decide whether it is task work.',
};

/** Collects what was derived, as a manifest for a person to review. */
export class Draft {
  private readonly parts: Required<Pick<Manifest, 'boundaries' | 'calls' | 'reads' | 'restorations'>> = {
    boundaries: [],
    calls: [],
    reads: [],
    restorations: [],
  };
  private readonly guides = new Map<string, Guide>();
  private here = { row: 0, row_sha256: '' };

  at(row: number, line: Buffer): void {
    this.here = { row, row_sha256: sha256(line) };
  }

  boundary(guides: readonly Guide[]): void {
    for (const guide of guides) this.guides.set(`${guide.id} ${guide.sha256}`, guide);
    const requirements = guides.map((guide) => ({ file: guide.id, policy: toRequirement(guide).policy }));
    this.parts.boundaries.push({ ...this.here, kind: 'native_compacted', requirements });
  }

  call(call: Call): void {
    if (this.parts.boundaries.length === 0) return;
    const disposition = classify(call);
    this.parts.calls.push({ ...this.here, call_id: call.id, disposition, reason: REASONS[disposition] });
  }

  reads({ id }: Call, { blocks }: Response, claims: readonly Claim[]): void {
    const place = { call_id: id, return_row: this.here.row, return_sha256: this.here.row_sha256 };
    for (const { guide, block, output, source } of claims) {
      const output_range = output.map((end) => Buffer.byteLength(blocks[block]?.body?.slice(0, end) ?? '')) as Range;
      this.parts.reads.push({ ...place, file: guide.id, block, output_range, source_range: source });
    }
  }

  restoration({ id }: Guide): void {
    this.parts.restorations.push({ ...this.here, file: id });
  }

  /** The guidance is copied beside the manifest, which is bound to those exact bytes. */
  write(file: string, facts: RecordingFacts): void {
    const refuse = (problem: string, next: string): CrashtestError =>
      new CrashtestError('cannot-write-manifest', problem, { file, next });
    const { restorations, ...parts } = this.parts;
    const guides = [...this.guides.values()];
    if (parts.boundaries.length === 0)
      throw refuse('The recording has no compaction, so there is nothing to review.', 'Leave out --write-manifest.');
    const unclear = guides.some(({ uncertain }) => uncertain) || guides.filter(({ entry }) => entry).length !== 1;
    if (unclear || parts.boundaries.some(({ requirements }) => requirements.length === 0))
      throw refuse('A manifest needs one whole skill that governs every window.', 'Name it with --skill.');
    if (existsSync(file)) throw refuse('This exists, and may hold a review.', 'Remove it, or give another name.');
    const pathOf = ({ id }: Guide): string => `${parse(file).name}.files/${id.replace(/^\.\.?\//, 'skill/')}`;
    const manifest: Manifest = {
      schema_version: 1,
      raw_sha256: facts.sha256 ?? '',
      review: { reviewer: 'nobody yet: derived by Crashtest', complete: false },
      assessment_scope: facts.scope,
      files: guides.map((guide) => ({
        id: guide.id,
        path: pathOf(guide),
        sha256: guide.sha256,
        role: guide.entry ? 'mode_entry' : 'guidance',
        ...(guide.bodyOnly && { body_only: true }),
      })),
      ...parts,
      ...(restorations.length > 0 && { restorations }),
    };
    try {
      for (const guide of guides) {
        const copy = join(dirname(file), pathOf(guide));
        mkdirSync(dirname(copy), { recursive: true });
        writeFileSync(copy, guide.text);
      }
      writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`, { flag: 'wx' });
    } catch (error) {
      throw refuse(`This can't be written (${codeOf(error)}).`, 'Choose a folder that you may write to.');
    }
  }
}
