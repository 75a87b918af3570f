import { findExtras, isCut } from '../content/attempts.ts';
import type { Claim } from '../content/claims.ts';
import { frontmatterLength, type Guide, normaliseText } from '../content/guide.ts';
import { joinUnclaimed, searchLeftovers } from '../content/leftovers.ts';
import type { NearCopy, Range } from '../judge/facts.ts';
import type { Block, Response } from '../read/items.ts';
import { Invalid, type Manifest } from './schema.ts';

type Read = Manifest['reads'][number];

function checkClaim(read: Read, guide: Guide, block: Block | undefined): Claim {
  const { output_range, source_range, return_row: row } = read;
  const body = Buffer.from(block?.body ?? '');
  if (!block || source_range[1] > guide.bytes || (block.body !== undefined && output_range[1] > body.length))
    throw new Invalid('claim_out_of_range', `A claim on row ${row} lies outside its block or file. Correct it.`, row);
  const [shown, source] = [body.subarray(...output_range), Buffer.from(guide.text).subarray(...source_range)];
  const text = shown.toString();
  const forms = guide.bodyOnly ? [text, text.slice(frontmatterLength(text))] : block.loose ? [text] : [];
  const same = shown.equals(source) || forms.map(normaliseText).includes(normaliseText(source.toString()));
  const output = output_range.map((offset) => body.subarray(0, offset).toString().length) as Range;
  return { guide, block: read.block, output, source: source_range, exact: same && block.body !== undefined };
}

function checkNeighbours(reads: readonly Read[], row: number): void {
  const sorted = reads.toSorted((a, b) => a.block - b.block || a.output_range[0] - b.output_range[0]);
  sorted.forEach((read, index) => {
    const before = sorted[index - 1];
    if (before?.block !== read.block) return;
    const distance = read.output_range[0] - before.output_range[1];
    if (distance < 0) throw new Invalid('overlapping_claims', `Two claims on row ${row} overlap. Correct them.`, row);
    if (distance === 0 && before.file === read.file && before.source_range[1] === read.source_range[0])
      throw new Invalid('split_read_claim', `Two claims on row ${row} continue each other. Merge them.`, row);
  });
}

/** Holds a reviewer's claims against a response, and searches it for guidance that they leave out. */
export function checkClaims(
  reads: readonly Read[],
  response: Response,
  guides: ReadonlyMap<string, Guide>,
  row: number,
): { claims: Claim[]; near: Map<Guide, NearCopy>; tooDeep: boolean } {
  const { blocks } = response;
  checkNeighbours(reads, row);
  const claims = reads.map((read) => checkClaim(read, guides.get(read.file) as Guide, blocks[read.block]));
  const decoded = claims.filter(({ block }) => blocks[block]?.body !== undefined);
  if (new Set(decoded.map(({ exact }) => exact)).size > 1)
    throw new Invalid(
      'inconsistent_read_claims',
      `Some claims on row ${row} hold and others don't. Correct them.`,
      row,
    );

  const cut = isCut(response, findExtras(response, claims));
  const exact = claims.filter((claim) => claim.exact);
  const { near, tooDeep } = searchLeftovers(joinUnclaimed(blocks, exact), [...guides.values()], [], cut);
  for (const guide of guides.values()) {
    // Only a file's own claims account for a copy of it.
    const own = claims.filter((claim) => claim.guide === guide);
    if (searchLeftovers(joinUnclaimed(blocks, own), [guide], [], cut).copies.size === 0) continue;
    const message = `Row ${row} holds a full copy of ${guide.path} that no claim declares. Add it to the reads.`;
    throw new Invalid('undeclared_governing_body', message, row);
  }
  return { claims, near, tooDeep };
}
