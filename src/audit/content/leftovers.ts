import type { NearCopy } from '../judge/facts.ts';
import type { Block } from '../read/items.ts';
import { type Claim, findUnclaimed } from './claims.ts';
import { countSameBytes, frontmatterLength, type Guide, keepAlphanumeric } from './guide.ts';

const MAX_ESCAPE_DEPTH = 16;

const BACKSLASHED = /\\(?:u\{([\da-fA-F]{1,6})\}|u([\da-fA-F]{4})|U([\da-fA-F]{8})|x([\da-fA-F]{2})|([\s\S]))/g;
const LETTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v' };

/** `util.inspect` breaks a string after each line end. */
const INSPECT_JOINT = /\\n['"`] \+\n *['"`]/g;

const ENTITY = /&(?:#(\d{1,7})|#x([\da-f]{1,6})|(lt|gt|amp|quot|apos));/gi;
const NAMES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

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

const toChar = (code: number): string => (code <= 0x10ffff ? String.fromCodePoint(code) : '');

/** One layer of JSON, JavaScript or Python quoting. */
function undoBackslashes(text: string): string {
  return text.replace(INSPECT_JOINT, '\\n').replace(BACKSLASHED, (_, a, b, c, d, single: string | undefined) => {
    return single === undefined ? toChar(Number.parseInt(a ?? b ?? c ?? d, 16)) : (LETTERS[single] ?? single);
  });
}

/** One layer of HTML or URL encoding. */
function undoWebEscapes(text: string): string {
  return text
    .replace(/(?:%[\da-f]{2}){1,4096}/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString())
    .replace(ENTITY, (_, decimal, hex, name: string | undefined) => {
      return name ? (NAMES[name.toLowerCase()] ?? '') : toChar(decimal ? Number(decimal) : Number.parseInt(hex, 16));
    });
}

/**
 * Shows `visit` the text and each decoding of it, since the guidance may have escapes of its own that the next layer
 * would spoil. False if escapes are left at the bound.
 */
function visitLayers(text: string, visit: (layer: string) => void): boolean {
  let layer = text;
  for (let depth = 0; depth <= MAX_ESCAPE_DEPTH; depth++) {
    visit(layer);
    // Python shows bytes as one escape each.
    if (depth > 0 && /[\xc2-\xf4][\x80-\xbf]/.test(layer)) visit(Buffer.from(layer, 'latin1').toString());
    const [unquoted, web] = [undoBackslashes(layer), undoWebEscapes(layer)];
    if (unquoted === layer && web === layer) return true;
    if (unquoted !== layer && web !== layer) visit(web);
    layer = unquoted === layer ? web : unquoted;
  }
  return false;
}
