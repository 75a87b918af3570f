import type { Range } from '../judge/facts.ts';
import type { Block } from '../read/items.ts';
import { frontmatterLength, type Guide, normaliseText } from './guide.ts';

/** That part of a block is part of a file. */
export interface Claim {
  guide: Guide;
  block: number;
  /** In characters of the block's body. */
  output: Range;
  /** In bytes of the file. */
  source: Range;
  exact: boolean;
}

/** Shorter text may be in a file by chance, unless the call names the file. */
const MIN_CHUNK = 32;

/** The parts of a body that none of the claims covers. */
export function findUnclaimed(body: string, claims: readonly Claim[]): Range[] {
  const stretches: Range[] = [];
  let reached = 0;
  for (const [start, end] of claims.map(({ output }) => output).sort((a, b) => a[0] - b[0])) {
    if (start > reached) stretches.push([reached, start]);
    reached = Math.max(reached, end);
  }
  return reached < body.length ? [...stretches, [reached, body.length]] : stretches;
}

/** Where the whole file lies in `text`. */
function* findWholeCopies(text: string, guide: Guide, loose: boolean): Generator<Range> {
  const forms = loose || guide.bodyOnly ? [guide.text, guide.text.trim(), normaliseText(guide.text)] : [guide.text];
  const form = forms.find((each) => each !== '' && text.includes(each));
  if (!form) return;
  const head = guide.bodyOnly ? frontmatterLength(text) : 0;
  for (let at = text.indexOf(form); at !== -1; at = text.indexOf(form, at + form.length)) {
    const afterHead = head > 0 && at >= head && text.slice(head, at).trim() === '';
    yield [afterHead ? 0 : at, at + form.length];
  }
}

/** The bytes of the file that `text` is, if it is nothing else. */
function findChunk(text: string, guide: Guide, loose: boolean, least: number): Range | undefined {
  const chunk = guide.bodyOnly ? text.slice(frontmatterLength(text)).trim() : text;
  let start = chunk.trim().length >= least ? guide.text.indexOf(chunk) : -1;
  if (start === -1) return undefined;
  let end = start + chunk.length;
  while (loose && /\s/.test(guide.text[end] ?? '')) end += 1;
  while (loose && /\s/.test(guide.text[start - 1] ?? '')) start -= 1;
  return [Buffer.byteLength(guide.text.slice(0, start)), Buffer.byteLength(guide.text.slice(0, end))];
}

/** Finds reads by their content: whole copies first, larger files before smaller, and then chunks in what is left. */
export function findClaims(blocks: readonly Block[], guides: readonly Guide[], named: readonly Guide[]): Claim[] {
  const largestFirst = guides.toSorted((a, b) => b.bytes - a.bytes);
  return blocks.flatMap(({ body, loose = false }, block) => {
    const claims: Claim[] = [];
    if (!body) return claims;
    for (const guide of largestFirst) {
      for (const [from, to] of findUnclaimed(body, claims)) {
        for (const [start, end] of findWholeCopies(body.slice(from, to), guide, loose))
          claims.push({ guide, block, output: [from + start, from + end], source: [0, guide.bytes], exact: true });
      }
    }
    for (const guide of [...named, ...largestFirst]) {
      for (const output of findUnclaimed(body, claims)) {
        const least = claims.length === 0 && named.includes(guide) ? 1 : MIN_CHUNK;
        const source = findChunk(body.slice(...output), guide, loose, least);
        if (source) claims.push({ guide, block, output, source, exact: true });
      }
    }
    return claims;
  });
}
