import { InvalidArgumentError } from 'commander';

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number, most: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export function seconds(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) > 0 && Number(value) <= 86_400) return Number(value);
  throw new InvalidArgumentError('It must be a number of seconds, above 0 and at most 86400.');
}
