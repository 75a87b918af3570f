import type { Dimensions } from '../record.ts';

export interface Criterion {
  id: string;
  criterion: string;
}

const CHECK = /^(not-)?(contains|matches): *(\S.*)$/s;

/** A criterion that code can decide, as a test of the response. It throws on a bad regular expression. */
export function checkOf({ criterion }: Criterion): ((response: string) => boolean) | undefined {
  const [, not, kind, operand] = CHECK.exec(criterion.trim()) ?? [];
  if (operand === undefined) return undefined;
  const [, source = operand, flags = ''] = /^\/(.+)\/([gimsu]*)$/s.exec(operand) ?? [];
  // People write `g` out of habit. It would make the pattern remember where it last matched.
  const pattern = kind === 'matches' ? new RegExp(source, flags.replace('g', '')) : undefined;
  return (response) => (pattern ? pattern.test(response) : response.includes(operand)) === !not;
}

export function runChecks(criteria: readonly Criterion[], response: string): Dimensions {
  return Object.fromEntries(
    criteria.flatMap((criterion) => {
      const check = checkOf(criterion);
      return check ? [[criterion.id, check(response) ? 'pass' : 'fail']] : [];
    }),
  );
}
