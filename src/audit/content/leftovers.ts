import type { NearCopy } from '../judge/facts.ts';
import type { Block } from '../read/items.ts';
import { type Claim, findUnclaimed } from './claims.ts';
import { visitLayers } from './escapes.ts';
import { countSameBytes, frontmatterLength, type Guide, keepAlphanumeric } from './guide.ts';

/** Of a file's sampled lines, the share that makes a text a near copy of it. */
const NEAR_SHARE = 1 / 3;

export interface Leftovers {
  /** The files of which a full copy lies there, however it is escaped. */
  copies: Set<Guide>;
  near: Map<Guide, NearCopy>;
  tooDeep: boolean;
}

/** A response without the claimed parts. Blocks run together, since a copy can span them. */
export function joinUnclaimed(blocks: readonly Block[], claims: readonly Claim[]): string {
  const bodies = blocks.map(({ body, rest }, index) => {
    const own = claims.filter(({ block }) => block === index);
    if (own.length === 0) return body ?? rest;
    return ['', ...findUnclaimed(body ?? '', own).map((range) => body?.slice(...range)), ''].join('\0');
  });
  return [bodies.join(''), ...blocks.flatMap(({ body, rest }) => (body !== undefined && rest ? rest : []))].join('\0');
}

function describeNearCopy(text: string, guide: Guide, cut: boolean): NearCopy {
  const opening = text.indexOf(guide.text.slice(0, 16));
  const copy = text.slice(opening === -1 && guide.bodyOnly ? frontmatterLength(text) : Math.max(opening, 0));
  const differsAt = countSameBytes(guide.text, copy);
  return { kind: cut || differsAt === Buffer.byteLength(copy) ? 'partial' : 'stale', differsAt };
}

/** Looks for guidance that no claim accounts for. `cut` says that the response was truncated. */
export function searchLeftovers(
  text: string,
  guides: readonly Guide[],
  named: readonly Guide[],
  cut: boolean,
): Leftovers {
  const copies = new Set<Guide>();
  const similar = new Set<Guide>();
  const settled = visitLayers(text, (layer) => {
    const letters = keepAlphanumeric(layer);
    for (const guide of guides) {
      if (layer.includes(guide.text)) copies.add(guide);
      if (copies.has(guide) || similar.has(guide)) continue;
      const { marks } = guide;
      const enough = named.includes(guide)
        ? 1
        : Math.max(Math.ceil(marks.length * NEAR_SHARE), Math.min(marks.length, 2));
      if (marks.filter((mark) => letters.includes(mark)).length >= Math.max(enough, 1)) similar.add(guide);
    }
  });
  const near = new Map([...similar].map((guide) => [guide, describeNearCopy(text, guide, cut)]));
  for (const guide of copies) near.set(guide, { kind: 'escaped', differsAt: 0 });
  return { copies, near, tooDeep: !settled };
}
