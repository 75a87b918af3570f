import type { AttemptFacts, NearCopy } from '../judge/facts.ts';
import { findFirstMissing } from '../judge/requirement.ts';
import type { Response } from '../read/items.ts';
import { type Claim, findUnclaimed } from './claims.ts';
import type { Guide } from './guide.ts';

const LINE_NOTICES = [
  String.raw`\[?(?:warning: truncated output|output truncated|output omitted)`,
  String.raw`\.\.\. ?\[?\d+ (?:tokens|characters|lines|bytes) (?:truncated|omitted)`,
  String.raw`total output lines: \d+|\[code mode session output limit|<persisted-output>`,
];
const NOTICE = new RegExp(`(?<![^\\n])(?:${LINE_NOTICES.join('|')})[^\\n]*|…\\d+ (?:tokens|chars) truncated…`, 'gi');

export interface Extras {
  notice: boolean;
  extra: boolean;
}

/** Whether a response holds a truncation notice, or other text, beside its claims. Claimed bytes are never taken for notices. */
export function findExtras({ blocks }: Response, claims: readonly Claim[]): Extras {
  const extras = { notice: false, extra: false };
  blocks.forEach(({ body = '', loose }, index) => {
    const own = claims.filter(({ block }) => block === index);
    const forgiving = loose || own.some(({ guide }) => guide.bodyOnly);
    for (const range of findUnclaimed(body, own)) {
      const stretch = body.slice(...range);
      const left = stretch.replace(NOTICE, '');
      extras.notice ||= left !== stretch;
      extras.extra ||= (left !== stretch || forgiving ? left.trim() : left) !== '';
    }
  });
  return extras;
}

export const isCut = ({ reasons }: Response, { notice }: Extras): boolean =>
  notice || reasons.includes('structured_truncation');

function classify({ blocks }: Response, exact: readonly Claim[], { extra }: Extras): AttemptFacts['packaging'] {
  const files = new Set(exact.map(({ guide }) => guide)).size;
  if (files > 1) return 'MIXED_FILES';
  if (blocks.some(({ body }) => body === undefined)) return 'UNVERIFIED';
  if (extra) return 'EXTRA_CONTENT';
  return files === 1 ? 'STANDALONE' : 'UNVERIFIED';
}

/** One attempt for each file that a response claims or resembles. */
export function listAttempts(
  response: Response,
  claims: readonly Claim[],
  near: ReadonlyMap<Guide, NearCopy>,
  rows: Pick<AttemptFacts, 'callRow' | 'returnRow'>,
): AttemptFacts[] {
  const exact = claims.filter((claim) => claim.exact);
  const extras = findExtras(response, exact);
  const packaging = classify(response, exact, extras);
  const reasons = [...new Set([...response.reasons, ...(extras.notice ? ['transport_notice'] : [])])];
  return [...new Set([...claims.map(({ guide }) => guide), ...near.keys()])].map((guide) => {
    const ranges = exact.flatMap((claim) => (claim.guide === guide ? [claim.source] : []));
    const differsAt = findFirstMissing(ranges);
    const partial = differsAt < guide.bytes ? ({ kind: 'partial', differsAt } as const) : undefined;
    const nearCopy = ranges.length > 0 ? partial : near.get(guide);
    const hidden = ranges.length > 0 && near.get(guide)?.kind === 'escaped';
    return {
      file: guide.id,
      ...rows,
      ranges,
      wholeBody: ranges.some(([start, end]) => start === 0 && end === guide.bytes),
      packaging,
      transportReasons: hidden ? [...reasons, 'undeclared_governing_body'] : reasons,
      ...(nearCopy && { nearCopy }),
    };
  });
}
