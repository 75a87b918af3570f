import { listFailedGates } from '../record/gates.ts';
import { type Check, DIMENSION_NAMES, DIMENSIONS, type Verdict } from '../record/verdict.ts';

const EARNED = { pass: 1, warn: 0.75, fail: 0 } as const;

export function scoreChecks(checks: readonly Check[]): Pick<Verdict, 'score' | 'dimensions'> {
  const names = DIMENSION_NAMES;
  const shares = names.map((name) => [name, share(checks.filter((check) => check.dimension === name))] as const);
  const dimensions = Object.fromEntries(shares) as Verdict['dimensions'];
  if (!checks.some(({ id, status }) => id === 'task-done' && status !== 'unknown')) return { score: null, dimensions };
  const judged = names.filter((name) => dimensions[name] !== null);
  const earned = sum(judged.map((name) => DIMENSIONS[name] * (dimensions[name] ?? 0)));
  return { score: Math.round((100 * earned) / sum(judged.map((name) => DIMENSIONS[name]))), dimensions };
}

function share(checks: readonly Check[]): number | null {
  if (listFailedGates(checks).length > 0) return 0;
  const earned = checks.flatMap(({ status }) => (status === 'unknown' ? [] : [EARNED[status]]));
  return earned.length > 0 ? sum(earned) / earned.length : null;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
